#include "photo-renderer.h"

#include "height-fixtures.h"
#include "ray-tracer.h"

static bool is_in_shadow(const PhotoScene *scene, Vector light, double x, double y)
{
  const double horizontal = sqrt(1 - light.z * light.z), dx = light.x / horizontal,
               dy = -light.y / horizontal, dz = light.z / horizontal / scene->strength;
  const double start = nfh_sample_bilinear(scene->heights, x, y);
  for (int step = 1; start + step * dz < 1; step++)
    if (nfh_sample_bilinear(scene->heights, x + step * dx, y + step * dy) > start + step * dz)
      return true;
  return false;
}

static double compute_cosine(Vector a, Vector b)
{
  return fmax(a.x * b.x + a.y * b.y + a.z * b.z, 0) / (nfh_get_length(a) * nfh_get_length(b));
}

static double compute_radiance(const PhotoScene *scene, Vector light, double x, double y)
{
  const TestImage *heights = scene->heights;
  const Vector normal = {
      nfh_sample_bilinear(heights, x - 1, y) - nfh_sample_bilinear(heights, x + 1, y),
      nfh_sample_bilinear(heights, x, y + 1) - nfh_sample_bilinear(heights, x, y - 1),
      2 / scene->strength};
  const double albedo = nfh_sample_bilinear(scene->albedo, x, y);
  const double diffuse = albedo * compute_cosine(normal, light);
  if (!scene->is_realistic)
    return diffuse;

  const double gloss =
      0.15 * __builtin_powi(compute_cosine(normal, (Vector){light.x, light.y, light.z + 1}), 30);
  const double falloff = 1 + 0.4 *
                                 ((x / heights->image.width - 0.5) * light.x -
                                  (y / heights->image.height - 0.5) * light.y) /
                                 sqrt(1 - light.z * light.z);
  return 0.05 * albedo + (is_in_shadow(scene, light, x, y) ? 0 : falloff * (diffuse + gloss));
}

TestImage nfh_render_photo(const PhotoScene *scene, NfhPixelFormat format)
{
  const double azimuth = scene->azimuth * PI / 180, elevation = scene->elevation * PI / 180;
  const Vector light = {cos(azimuth) * cos(elevation), sin(azimuth) * cos(elevation),
                        sin(elevation)};
  TestImage photo =
      nfh_test_image_new(format, scene->heights->image.width, scene->heights->image.height);
  EACH_PIXEL (photo) {
    double value = compute_radiance(scene, light, x + scene->shift_x, y + scene->shift_y);
    if (nfh_sample_type_is_integer(format.sample_type))
      value = value < 0.0031308 ? 12.92 * value : 1.055 * powf((float)value, 1 / 2.4f) - 0.055;
    if (scene->is_realistic)
      value += 0.01 * sqrt(12) * (nfh_get_random_double() - 0.5);
    nfh_test_image_set_gray(&photo, x, y, value, 1);
  }
  return photo;
}

double nfh_get_slope_correlation(const TestImage *a, const TestImage *b)
{
  double sum_a = 0, sum_b = 0, sum_aa = 0, sum_bb = 0, sum_ab = 0, sample_count = 0;
  EACH_PIXEL (*a) {
    const Vector u = nfh_get_normal(a, x, y), v = nfh_get_normal(b, x, y);
    for (int axis = 0; axis < 2; axis++, sample_count++) {
      const double p = (axis ? u.y : u.x) / u.z, q = (axis ? v.y : v.x) / v.z;
      sum_a += p;
      sum_b += q;
      sum_aa += p * p;
      sum_bb += q * q;
      sum_ab += p * q;
    }
  }
  return (sample_count * sum_ab - sum_a * sum_b) /
         sqrt((sample_count * sum_aa - sum_a * sum_a) * (sample_count * sum_bb - sum_b * sum_b));
}
