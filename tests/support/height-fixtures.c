#include "height-fixtures.h"

#include "tools/normal-from-height.h"

double nfh_evaluate_flat(double x, double y)
{
  return 0.5;
}

double nfh_evaluate_ramp(double x, double y)
{
  return 0.7 * x + 0.3 * y;
}

double nfh_evaluate_hills(double x, double y)
{
  return 0.5 + 0.25 * sin(TAU * (2 * x + y) + 1) + 0.15 * sin(TAU * (x - 3 * y) + 2) +
         0.05 * sin(TAU * 7 * x + 3) * sin(TAU * 6 * y + 4);
}

double nfh_evaluate_terrain(double x, double y)
{
  return 0.6 * nfh_evaluate_hills(0.73 * x, 0.61 * y) + 0.4 * x * y;
}

double nfh_evaluate_panel(double x, double y)
{
  return x > 0.3 && x < 0.7 && y > 0.25 && y < 0.6;
}

TestImage nfh_render_height_function(HeightFunction function, int width, int height)
{
  TestImage heights = nfh_test_image_new(GRAY_FLOAT, width, height);
  EACH_PIXEL (heights)
    nfh_test_image_set_sample(&heights, x, y, 0, function((x + 0.5) / width, (y + 0.5) / height));
  return heights;
}

TestImage nfh_render_normal_map(const TestImage *heights, NfhPixelFormat format,
                                const NfhSettings *settings)
{
  NfhJob job = nfh_make_default_job(heights);
  if (settings)
    job.settings = *settings;
  return nfh_render_job(&job, format);
}

TestImage nfh_render_function_normal_map(HeightFunction function, int width, int height,
                                         NfhPixelFormat format, const NfhSettings *settings)
{
  TestImage heights = nfh_render_height_function(function, width, height);
  const TestImage map = nfh_render_normal_map(&heights, format, settings);
  FREE(&heights);
  return map;
}

Vector nfh_get_normal(const TestImage *map, int x, int y)
{
  return (Vector){2 * nfh_test_image_get_sample(map, x, y, 0) - 1,
                  2 * nfh_test_image_get_sample(map, x, y, 1) - 1,
                  2 * nfh_test_image_get_sample(map, x, y, 2) - 1};
}

void nfh_set_normal(TestImage *map, int x, int y, Vector vector)
{
  const double components[] = {vector.x, vector.y, vector.z, 1};
  for (int i = 0; i < nfh_min(map->image.format.channel_count, 4); i++)
    nfh_test_image_set_sample(map, x, y, i, (components[i] + 1) / 2);
}

TestImage nfh_make_uniform_normal_map(NfhPixelFormat format, int width, int height, Vector vector)
{
  TestImage map = nfh_test_image_new(format, width, height);
  EACH_PIXEL (map)
    nfh_set_normal(&map, x, y, vector);
  return map;
}

double nfh_get_length(Vector vector)
{
  return sqrt(vector.x * vector.x + vector.y * vector.y + vector.z * vector.z);
}

double nfh_get_angle(Vector a, Vector b)
{
  const Vector cross = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  return atan2(nfh_get_length(cross), a.x * b.x + a.y * b.y + a.z * b.z) * 180 / PI;
}

double nfh_get_mean_angle(const TestImage *a, const TestImage *b)
{
  double sum = 0;
  EACH_PIXEL (*a)
    sum += nfh_get_angle(nfh_get_normal(a, x, y), nfh_get_normal(b, x, y));
  return sum / a->image.width / a->image.height;
}

NfhStatus nfh_try_plan(const NfhJob *job, NfhPlan *plan)
{
  NfhPlan result;
  const NfhStatus status = nfh_plan_init(&result, job, nullptr);
  nfh_plan_clear(&result);
  if (plan)
    *plan = result;
  return status;
}

double nfh_get_result_difference(const NfhJob *job, const TestImage *expected)
{
  TestImage result = nfh_render_job(job, expected->image.format);
  const double difference = nfh_get_max_difference(&result, expected);
  FREE(&result);
  return difference;
}

double nfh_evaluate_constant(double x, double y)
{
  return 0.4;
}

TestImage nfh_draw_surface(NfhPixelFormat format, int width, int height, Surface gray,
                           Surface alpha)
{
  TestImage image = nfh_test_image_new(format, width, height);
  EACH_PIXEL (image)
    nfh_test_image_set_gray(&image, x, y, gray(x, y), alpha ? alpha(x, y) : 1);
  return image;
}

NfhJob nfh_make_default_job(const TestImage *source)
{
  return nfh_job_make_default(&nfh_tool_normal_from_height, &source->image);
}

NfhJob nfh_make_extended_edges_job(const TestImage *source)
{
  NfhJob job = nfh_make_default_job(source);
  job.settings.edges = NFH_EDGES_EXTEND;
  return job;
}

int nfh_detect_surface_edges(NfhPixelFormat format, int width, int height, Surface gray)
{
  TestImage source = nfh_draw_surface(format, width, height, gray, nullptr);
  const NfhJob job = nfh_make_default_job(&source);
  NfhPlan plan;
  CHECK(nfh_try_plan(&job, &plan) == NFH_OK);
  FREE(&source);
  return plan.job.settings.edges;
}

Vector nfh_get_normal_y_down(const TestImage *result, int x, int y)
{
  const Vector normal = nfh_get_normal(result, x, y);
  return (Vector){normal.x, -normal.y, normal.z};
}

double nfh_get_rms_angle(const TestImage *a, const TestImage *b)
{
  double sum = 0, weight_sum = 0;
  EACH_PIXEL (*a) {
    const double angle = nfh_get_angle(nfh_get_normal(a, x, y), nfh_get_normal(b, x, y));
    const double weight = nfh_test_image_get_alpha(b, x, y);
    sum += weight * angle * angle;
    weight_sum += weight;
  }
  return sqrt(sum / weight_sum);
}

void nfh_check_unit_normals(const NfhJob *job)
{
  TestImage result = nfh_render_job(job, RGBA_FLOAT);
  EACH_PIXEL (result) {
    CHECK_NEAR(pow(nfh_get_length(nfh_get_normal(&result, x, y)), 2), 1, 1e-5);
    CHECK_NEAR(nfh_test_image_get_alpha(&result, x, y), 0.5, 0.5);
  }
  FREE(&result);
}
