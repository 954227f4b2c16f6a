/* Rays and shadows against an analytic surface. */
#include "check.h"

#include "render/parallax.h"

#include <stdio.h>

constexpr int SIZE = 256;
constexpr double DEPTH = 0.08;

static double evaluate_hills(double u, double v)
{
  return 0.5 + 0.25 * sin(2 * NFH_TAU * u) + 0.25 * cos(3 * NFH_TAU * v);
}

static double evaluate_wall(double u, double v)
{
  return u < 0.25;
}

static NfhMaterial make_material(NfhTexture *texture, double (*get_height)(double u, double v))
{
  CHECK(nfh_texture_resize(texture, NFH_TEXEL_FLOAT, SIZE, SIZE, true));
  for (int y = 0; y < SIZE; y++)
    for (int x = 0; x < SIZE; x++) {
      const float value = get_height((x + 0.5) / SIZE, (y + 0.5) / SIZE);
      memcpy(&texture->texels[y * (SIZE + 1) + x], &value, sizeof value);
    }
  CHECK(nfh_texture_generate_mipmaps(texture, nfh_isa_detect(), nullptr) == NFH_OK);
  return (NfhMaterial){
      .textures[NFH_TEXTURE_HEIGHT] = texture, .max_height = 1, .depth_u = DEPTH, .depth_v = DEPTH};
}

static double compute_exact_depth(double u, double v, NfhVec3 eye)
{
  int step = 0;
  while (step < 5000 && step / 5000.0 < 1 - evaluate_hills(u - eye.x / eye.z * DEPTH * step / 5000,
                                                           v + eye.y / eye.z * DEPTH * step / 5000))
    step++;
  return step / 5000.0;
}

static void error_falls_from_parallax_to_steep_to_relief()
{
  NfhTexture texture = {};
  const NfhMaterial material = make_material(&texture, evaluate_hills);
  const NfhHeightField field = {&material, nfh_get_mip_level(&texture, nfh_vec_splat(0))};
  const int ray_count = 200;
  double errors[NFH_MAPPING_RELIEF + 1] = {}; /* in texels */

  for (int ray = 0; ray < ray_count; ray++) {
    const float u = nfh_get_random_double(), v = nfh_get_random_double();
    const double angle = NFH_TAU * nfh_get_random_double();
    const NfhVec3 eye = nfh_vec3_normalize((NfhVec3){cos(angle), sin(angle), 1});
    const double ray_length = compute_exact_depth(u, v, eye) * DEPTH / eye.z;
    for (NfhMapping mapping = 0; mapping <= NFH_MAPPING_RELIEF; mapping++) {
      const NfhRayPosition hit =
          nfh_trace_ray(&field, mapping, NFH_DEPTH_LAYER_COUNT, nfh_vec_splat(u), nfh_vec_splat(v),
                        nfh_vec3_splat(eye));
      errors[mapping] +=
          hypot(hit.u[0] - (u - eye.x * ray_length), hit.v[0] - (v + eye.y * ray_length)) * SIZE /
          ray_count;
    }
  }

  printf("# mean error in texels: normal %.2f, parallax %.2f, steep %.2f, relief %.3f\n", errors[0],
         errors[1], errors[2], errors[3]);
  CHECK(errors[NFH_MAPPING_PARALLAX] < errors[NFH_MAPPING_NORMAL] / 2);
  CHECK(errors[NFH_MAPPING_STEEP] < errors[NFH_MAPPING_PARALLAX] / 2);
  CHECK(errors[NFH_MAPPING_RELIEF] < errors[NFH_MAPPING_STEEP] / 4);
  CHECK(errors[NFH_MAPPING_RELIEF] < 0.1);
  nfh_texture_free(&texture);
}

static float get_light_visibility(const NfhHeightField *field, double u, NfhVec3 light)
{
  const NfhRayPosition origin = {nfh_vec_splat(u), nfh_vec_splat(0.5f), nfh_vec_splat(1)};
  return nfh_compute_light_visibility(field, origin, nfh_vec3_splat(nfh_vec3_normalize(light)),
                                      20)[0];
}

static void a_wall_lit_at_45_degrees_casts_a_shadow_as_long_as_it_is_high()
{
  NfhTexture texture = {};
  const NfhMaterial material = make_material(&texture, evaluate_wall);
  const NfhHeightField field = {&material, nfh_get_mip_level(&texture, nfh_vec_splat(0))};
  CHECK(get_light_visibility(&field, 0.25 + 0.6 * DEPTH, (NfhVec3){-1, 0, 1}) == 0);
  CHECK(get_light_visibility(&field, 0.25 + 1.1 * DEPTH, (NfhVec3){-1, 0, 1}) == 1);
  CHECK(get_light_visibility(&field, 0.25 + 0.6 * DEPTH, (NfhVec3){1, 0, 1}) == 1);
  nfh_texture_free(&texture);
}

static void powers_are_within_a_fiftieth_of_an_8_bit_step()
{
  for (int i = 0; i < 1000; i++) {
    const float base = nfh_get_random_double(),
                exponent = 0.3 + 20 * pow(nfh_get_random_double(), 3);
    CHECK_NEAR(nfh_pow(nfh_vec_splat(base), nfh_vec_splat(exponent))[0], powf(base, exponent),
               0.02 / 255);
  }
}

RUN_TESTS(TEST(error_falls_from_parallax_to_steep_to_relief),
          TEST(a_wall_lit_at_45_degrees_casts_a_shadow_as_long_as_it_is_high),
          TEST(powers_are_within_a_fiftieth_of_an_8_bit_step))
