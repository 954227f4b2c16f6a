#include "normals/normal-rows.h"
#include "simd/pixels.h"

#include <math.h>

/* A larger float is not a component of a normal. Scaled and squared, this one is still finite. */
static constexpr float MAX_COMPONENT = 1e9f;
static constexpr float MIN_SQUARED_LENGTH = 1e-12f;

NFH_INLINE NfhVecF32 decode_component(NfhSampleType sample_type, NfhVecF32 raw)
{
  const float max_value = (float)nfh_sample_type_get_max_value(sample_type);
  const NfhVecF32 value = (raw * 2 - max_value) / max_value;
  return nfh_sample_type_is_integer(sample_type) ? nfh_vec_mask(raw != (max_value + 1) / 2, value)
                                                 : value;
}

NFH_INLINE void decode_format(NfhPixelFormat format, const NfhNormalMap *map,
                              const NfhImageView *view, const NfhNormalPlanes *destination)
{
  const NfhRect rect = view->rect;
  const float max_value = (float)nfh_sample_type_get_max_value(format.sample_type);
  const NfhPacking packing = map->packing;
  const int32_t any_opacity = map->ignores_alpha ? -1 : 0;
  const bool x_in_alpha = packing == NFH_PACKING_DXT5NM;

  for (int y = 0; y < rect.height; y++) {
    const uint8_t *pixels = view->pixels + y * view->stride;
    const uint8_t *prefetch_row = nfh_image_view_get_prefetch_row(view, y);
    const NfhNormalsRow row = nfh_normals_get_row(destination, rect.x, rect.y + y);

    for (int x = 0; x < rect.width; x += NFH_LANES) {
      const int remaining_count = rect.width - x;
      __builtin_prefetch(prefetch_row + x * nfh_format_get_pixel_size(format));
      const NfhVecRgba p =
          nfh_load_pixels(format, pixels + x * nfh_format_get_pixel_size(format), remaining_count);
      NfhVec3Soa v = {.x = decode_component(format.sample_type, x_in_alpha ? p.a : p.r),
                      .y = decode_component(format.sample_type, p.g)};
      if (packing == NFH_PACKING_XYZ)
        v.z = decode_component(format.sample_type, p.b);
      else if (packing == NFH_PACKING_FULL_Z)
        v.z = p.b / max_value;
      else
        v.z = nfh_vec_sqrt(nfh_vec_saturate(1 - v.x * v.x - v.y * v.y));

      NfhVecF32 opacity = nfh_vec_splat(1);
      if (nfh_format_has_alpha(format) && !x_in_alpha)
        opacity = nfh_vec_saturate(p.a / max_value);
      NfhVecI32 is_valid = ((opacity > 0) | any_opacity) &
                           (nfh_vec_abs(p.r) + nfh_vec_abs(p.g) + nfh_vec_abs(p.b) != 0);
      if (x_in_alpha)
        is_valid = (v.x != -1) | (v.y != -1);
      if (!nfh_sample_type_is_integer(format.sample_type))
        is_valid &= nfh_vec_abs(v.x) + nfh_vec_abs(v.y) + nfh_vec_abs(v.z) <= MAX_COMPONENT;

      v.x = nfh_vec_select(is_valid, v.x, nfh_vec_splat(NAN));
      nfh_store_vectors(row, x, v, remaining_count);
      nfh_vec_store_partial(row.opacity + x, opacity, remaining_count);
    }
  }
}

static void decode_view(const NfhNormalMap *map, const NfhImageView *view,
                        const NfhNormalPlanes *destination)
{
  NFH_WITH_RGB_FORMAT(map->image->format, decode_format, map, view, destination);
}

NFH_INLINE NfhVec3Soa apply_dead_zone(NfhVec3Soa v, float dead_zone)
{
  return (NfhVec3Soa){nfh_vec_mask(nfh_vec_abs(v.x) > dead_zone, v.x),
                      nfh_vec_mask(nfh_vec_abs(v.y) > dead_zone, v.y), v.z};
}

NFH_INLINE NfhVec3Soa make_z_axis()
{
  return (NfhVec3Soa){.z = nfh_vec_splat(1)};
}

/* Clamps z to 0 first. A zero vector becomes flat. */
NFH_INLINE NfhVec3Soa normalize_vector(NfhVec3Soa v)
{
  v.z = nfh_vec_max(v.z, nfh_vec_splat(0));
  const NfhVecF32 squared = nfh_dot(v, v);
  const NfhVecF32 factor = 1 / nfh_vec_sqrt(squared);
  return nfh_select_vectors(squared > MIN_SQUARED_LENGTH,
                            (NfhVec3Soa){v.x * factor, v.y * factor, v.z * factor}, make_z_axis());
}

/* Whether `v` can be a rounded unit vector. */
NFH_INLINE NfhVecI32 is_unit(NfhVec3Soa v, float rounding_error)
{
  const NfhVecF32 sum = nfh_vec_abs(v.x) + nfh_vec_abs(v.y) + nfh_vec_abs(v.z);
  return nfh_vec_abs(nfh_dot(v, v) - 1) <= (sum + 5 * rounding_error) * (2 * rounding_error);
}

/* The two codes for zero are unchanged and all others swap in pairs, so a flip is lossless. */
NFH_INLINE NfhVecF32 flip_component(NfhVecF32 values, float dead_zone)
{
  return nfh_vec_select(nfh_vec_abs(values) > dead_zone, -values, values);
}

static void adjust_normals(const NfhNormalPlanes *normals, const NfhAdjustment *parameters)
{
  const NfhAdjustment adjustment = *parameters;
  const NfhRect rect = nfh_normals_get_rect(normals);
  const float dead_zone = normals->dead_zone;
  const int32_t any_length = adjustment.normalize ? 0 : -1;

  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const NfhNormalsRow row = nfh_normals_get_row(normals, rect.x, y);
    for (int x = 0; x < rect.width; x += NFH_LANES) {
      NfhVec3Soa v = nfh_load_vectors(row, x);
      v = nfh_select_vectors(nfh_vec_is_not_nan(v.x), v, make_z_axis());
      if (adjustment.flip_x)
        v.x = flip_component(v.x, dead_zone);
      if (adjustment.flip_y)
        v.y = flip_component(v.y, dead_zone);

      const NfhVecF32 scale =
          (adjustment.scales_by_opacity ? nfh_vec_load(row.opacity + x) : nfh_vec_splat(1)) *
          adjustment.scale;
      const NfhVecI32 is_unchanged =
          (scale == 1) & (is_unit(v, adjustment.rounding_error) | any_length);
      if (nfh_vec_any(~is_unchanged)) {
        const NfhVec3Soa thresholded = apply_dead_zone(v, dead_zone);
        v = nfh_select_vectors(is_unchanged, v,
                               normalize_vector((NfhVec3Soa){
                                   thresholded.x * scale, thresholded.y * scale, thresholded.z}));
      }
      nfh_store_vectors(row, x, v, rect.width - x);
    }
  }
}

/* Applies the shortest rotation from the z axis to `base`. */
NFH_INLINE NfhVec3Soa rotate_detail(NfhVec3Soa base, NfhVec3Soa detail)
{
  const NfhVecF32 tilt_product = base.x * detail.x + base.y * detail.y;
  const NfhVecF32 factor = detail.z - tilt_product / (1 + base.z);
  return (NfhVec3Soa){detail.x + base.x * factor, detail.y + base.y * factor,
                      base.z * detail.z - tilt_product};
}

static void reorient_normals(const NfhNormalPlanes *base, const NfhNormalPlanes *detail,
                             float rounding_error, bool ignores_alpha)
{
  const NfhRect rect = nfh_normals_get_rect(base);
  const float transparent = ignores_alpha ? NAN : 0;
  const float base_dead_zone = base->dead_zone, detail_dead_zone = detail->dead_zone;

  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const NfhNormalsRow base_row = nfh_normals_get_row(base, rect.x, y);
    const NfhNormalsRow detail_row = nfh_normals_get_row(detail, rect.x, y);
    for (int x = 0; x < rect.width; x += NFH_LANES) {
      const NfhVec3Soa raw_base = nfh_load_vectors(base_row, x);
      const NfhVec3Soa raw_detail = nfh_load_vectors(detail_row, x);
      const NfhVec3Soa base_vector = normalize_vector(apply_dead_zone(raw_base, base_dead_zone));
      const NfhVec3Soa detail_vector = apply_dead_zone(raw_detail, detail_dead_zone);

      /* Where one of the two is flat, the other keeps its raw values. */
      const NfhVecI32 only_detail =
          (base_vector.x == 0) & (base_vector.y == 0) & is_unit(raw_detail, rounding_error);
      const NfhVecI32 only_base = ((detail_vector.x == 0) & (detail_vector.y == 0) & ~only_detail) |
                                  ((raw_detail.x == 0) & (raw_detail.y == 0)) |
                                  (nfh_vec_load(base_row.opacity + x) == transparent);
      const NfhVec3Soa v = nfh_select_vectors(
          only_detail, raw_detail, normalize_vector(rotate_detail(base_vector, detail_vector)));
      nfh_store_vectors(base_row, x, nfh_select_vectors(only_base, raw_base, v), NFH_LANES);
    }
  }
}

static void compute_gradients(const NfhNormalPlanes *normals, float max_slope)
{
  const NfhRect rect = nfh_normals_get_rect(normals);
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const NfhNormalsRow row = nfh_normals_get_row(normals, rect.x, y);
    for (int x = 0; x < rect.width; x += NFH_LANES) {
      const NfhVec3Soa raw = nfh_load_vectors(row, x);
      const NfhVec3Soa v = apply_dead_zone(raw, normals->dead_zone);
      const NfhVecF32 min_z =
          nfh_vec_sqrt(v.x * v.x + v.y * v.y + MIN_SQUARED_LENGTH) * (1 / max_slope);
      const NfhVecF32 factor = nfh_vec_select(nfh_vec_is_not_nan(raw.x),
                                              1 / nfh_vec_max(v.z, min_z), nfh_vec_splat(NAN));
      nfh_vec_store(row.x + x, -v.x * factor);
      nfh_vec_store(row.y + x, v.y * factor);
    }
  }
}

static void correlate_derivatives(const NfhPlane *a, const NfhPlane *b, float noise,
                                  NfhColumnSums *sums)
{
  const ptrdiff_t stride = a->stride;
  for (int x = 0; x + 1 < a->rect.width; x += NFH_LANES) {
    NfhVecF32 terms = {}, squared_terms = {}, weights = {};
    for (int y = 0; y + 1 < a->rect.height; y++) {
      const float *p = a->values + y * stride + x, *q = b->values + y * stride + x;
      const NfhVecF32 u = (nfh_vec_load(p + stride) - nfh_vec_load(p)) +
                          (nfh_vec_load(p + stride + 1) - nfh_vec_load(p + 1));
      const NfhVecF32 v = (nfh_vec_load(q + 1) - nfh_vec_load(q)) +
                          (nfh_vec_load(q + stride + 1) - nfh_vec_load(q + stride));
      const NfhVecF32 energy = u * u + v * v, factor = 1 / (energy + noise * noise);
      const NfhVecF32 term = nfh_vec_mask(energy > 0, 2 * u * v * factor);
      terms += term;
      squared_terms += term * term;
      weights += nfh_vec_mask(energy > 0, energy * factor);
    }
    nfh_vec_store(sums->terms + x, terms);
    nfh_vec_store(sums->squared_terms + x, squared_terms);
    nfh_vec_store(sums->weights + x, weights);
  }
}

static void add_rows(float *sums, const NfhPlane *plane, const float *rows, const float *weights,
                     int row_count)
{
  const ptrdiff_t stride = plane->stride;
  for (int x = 0; x < plane->rect.width; x += NFH_LANES) {
    NfhVecF32 sum = nfh_vec_load(sums + x);
    for (int i = 0; i < row_count; i++)
      sum += nfh_vec_load(rows + i * stride + x) * weights[i];
    nfh_vec_store(sums + x, sum);
  }
}

const NfhNormalsKernels NFH_KERNELS(nfh_normals_kernels) = {
    decode_view,       adjust_normals,        reorient_normals,
    compute_gradients, correlate_derivatives, add_rows};
