#include "ray-tracer.h"

#include "height-fixtures.h"

static constexpr int RAY_COUNT = 400;

static constexpr double STEP = 0.5;
static constexpr double GOLDEN_ANGLE = 2.399963229728653;

double nfh_sample_bilinear(const TestImage *heights, double x, double y)
{
  const int width = heights->image.width, height = heights->image.height;
  const int floor_x = (int)x - (x < 0), floor_y = (int)y - (y < 0);
  const int left = nfh_floor_mod(floor_x, width), right = left + 1 < width ? left + 1 : 0;
  const ptrdiff_t top = nfh_floor_mod(floor_y, height), bottom = top + 1 < height ? top + 1 : 0;
  const float *upper = (const float *)heights->view.pixels + top * width;
  const float *lower = (const float *)heights->view.pixels + bottom * width;
  const double tx = x - floor_x, a = upper[left] + (upper[right] - upper[left]) * tx;
  return a + (lower[left] + (lower[right] - lower[left]) * tx - a) * (y - floor_y);
}

static Vector get_sphere_point(int index)
{
  static Vector points[RAY_COUNT];
  if (points[index].z == 0) {
    const double z = 1 - (2 * index + 1.0) / RAY_COUNT, radius = sqrt(1 - z * z);
    points[index] =
        (Vector){radius * cos(index * GOLDEN_ANGLE), radius * sin(index * GOLDEN_ANGLE), z};
  }
  return points[index];
}

double nfh_trace_occlusion(const TestImage *heights, double strength, double radius, int x, int y)
{
  const double start = strength * nfh_sample_bilinear(heights, x, y);
  const Vector normal = {
      strength * (nfh_sample_bilinear(heights, x - 1, y) - nfh_sample_bilinear(heights, x + 1, y)),
      strength * (nfh_sample_bilinear(heights, x, y - 1) - nfh_sample_bilinear(heights, x, y + 1)),
      2};
  const double length = nfh_get_length(normal);

  int unoccluded_count = 0;
  for (int i = 0; i < RAY_COUNT; i++) {
    /* The unit normal plus a uniformly distributed unit vector is cosine-distributed. */
    const Vector offset = get_sphere_point(i);
    const Vector ray = {normal.x / length + offset.x, normal.y / length + offset.y,
                        normal.z / length + offset.z};
    const double horizontal = sqrt(ray.x * ray.x + ray.y * ray.y);
    bool hit = false;
    /* Within a pixel of its origin, a ray would hit the facets that the normal averages. */
    for (int step = (int)(1 / STEP); !hit && step * STEP <= radius; step++) {
      const double t = step * STEP / horizontal, height = start + t * ray.z;
      if (height > strength && ray.z > 0)
        break;
      hit = height < strength * nfh_sample_bilinear(heights, x + t * ray.x, y + t * ray.y);
    }
    unoccluded_count += !hit;
  }
  return (double)unoccluded_count / RAY_COUNT;
}
