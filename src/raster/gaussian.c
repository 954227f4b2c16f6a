#include "raster/gaussian.h"

#include "base/blocks.h"
#include "base/plane.h"
#include "raster/cached-source.h"
#include "raster/convolve.h"

/* The source is downsampled in tiles of about this size, which stay in the cache. */
static constexpr int TILE_SIZE = 512;

/* A vertical pass with weights runs in strips whose windows fit in the first-level cache. */
static constexpr int WEIGHTED_STRIP_WIDTH = 128;

static void free_weighted_plane(NfhWeightedPlane *weighted)
{
  if (!weighted->is_borrowed)
    nfh_plane_free(&weighted->values);
  nfh_plane_free(&weighted->weights);
}

static bool allocate_weighted_plane(NfhWeightedPlane *weighted, NfhRect rect, bool has_weights)
{
  *weighted = (NfhWeightedPlane){};
  return nfh_plane_allocate(&weighted->values, rect) &&
         (!has_weights || nfh_plane_allocate(&weighted->weights, rect));
}

static bool read_source(const NfhGaussian *blur, NfhRect rect, NfhWeightedPlane *weighted)
{
  NfhPlane storage;
  *weighted = (NfhWeightedPlane){};
  const bool ok = nfh_plane_source_view(blur->source, rect, &weighted->values, &storage);
  weighted->is_borrowed = !storage.values;
  return ok;
}

static bool extract_weights(NfhIsa isa, NfhWeightedPlane *weighted)
{
  const NfhPlane source = weighted->values;
  if (weighted->is_borrowed ? !allocate_weighted_plane(weighted, source.rect, true)
                            : !nfh_plane_allocate(&weighted->weights, source.rect))
    return false;
  nfh_convolution_kernels(isa)->extract_weights(&source, &weighted->values, &weighted->weights);
  return true;
}

static float *get_weight_pointer(const NfhWeightedPlane *weighted, int x, int y)
{
  return weighted->weights.values ? nfh_plane_get_pointer(&weighted->weights, x, y) : nullptr;
}

/* Sets `rect` of `destination`. A horizontal pass cannot resample. */
static void convolve_rows(NfhIsa isa, const NfhFirPass *pass, bool is_horizontal,
                          const NfhWeightedPlane *source, const NfhWeightedPlane *destination,
                          NfhRect rect)
{
  const NfhConvolutionKernels *kernels = nfh_convolution_kernels(isa);
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const int source_x = is_horizontal ? rect.x + pass->first_offset : rect.x;
    const int source_y = is_horizontal ? y : nfh_fir_pass_get_first_line(pass, y);
    const NfhConvolutionRow row = {
        .values = nfh_plane_get_pointer(&source->values, source_x, source_y),
        .weights = get_weight_pointer(source, source_x, source_y),
        .stride = is_horizontal ? 1 : source->values.stride,
        .taps = pass->taps + (ptrdiff_t)nfh_floor_mod(y, pass->interpolation) * pass->tap_count,
        .tap_count = pass->tap_count,
        .results = nfh_plane_get_pointer(&destination->values, rect.x, y),
        .result_weights = get_weight_pointer(destination, rect.x, y),
        .width = rect.width};
    (row.weights ? kernels->convolve_normalized : kernels->convolve)(&row);
  }
}

static void run_pass(NfhIsa isa, const NfhFirPass *pass, bool is_horizontal,
                     const NfhWeightedPlane *source, const NfhWeightedPlane *destination,
                     NfhRect rect)
{
  const bool reuses_rows = !is_horizontal && pass->decimation * pass->interpolation == 1;
  const int strip_width = reuses_rows && source->weights.values ? WEIGHTED_STRIP_WIDTH : rect.width;
  for (int x = 0; x < rect.width; x += strip_width)
    convolve_rows(isa, pass, is_horizontal, source, destination,
                  (NfhRect){rect.x + x, rect.y, nfh_min(strip_width, rect.width - x), rect.height});
}

/* Replaces `current` by `rect` of the pass's output. */
static bool apply_pass(NfhIsa isa, const NfhFirPass *pass, bool is_horizontal,
                       NfhWeightedPlane *current, NfhRect rect)
{
  NfhWeightedPlane next;
  const bool ok = allocate_weighted_plane(&next, rect, current->weights.values != nullptr);
  if (ok)
    run_pass(isa, pass, is_horizontal, current, &next, rect);
  free_weighted_plane(current);
  *current = next;
  return ok;
}

static bool transpose_weighted_plane(NfhIsa isa, NfhWeightedPlane *current)
{
  const bool has_weights = current->weights.values != nullptr;
  NfhWeightedPlane next;
  const bool ok =
      allocate_weighted_plane(&next, nfh_rect_transpose(current->values.rect), has_weights);
  if (ok)
    nfh_convolution_kernels(isa)->transpose(&current->values, &next.values);
  if (ok && has_weights)
    nfh_convolution_kernels(isa)->transpose(&current->weights, &next.weights);
  free_weighted_plane(current);
  *current = next;
  return ok;
}

/* The rows that the passes from `first_pass` on read to compute the rows of `result`. */
static NfhRect get_cascade_input(const NfhFirCascade *cascade, int first_pass, NfhRect result)
{
  for (int i = cascade->pass_count - 1; i >= first_pass; i--)
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): pass_count is at most 3 */
    result = nfh_fir_pass_get_input(&cascade->passes[i], result);
  return result;
}

static bool downsample_tile(const NfhGaussian *blur, NfhWeightedPlane *current, NfhRect rect)
{
  const NfhFirPass *pass = &blur->vertical.passes[0];
  NfhWeightedPlane tile;
  bool ok = read_source(blur, nfh_fir_pass_get_input(pass, rect), &tile);
  if (ok) {
    /* NaN propagates to the results, which are far fewer to search than the inputs. */
    const NfhPlane results = nfh_plane_crop(&current->values, rect);
    run_pass(blur->isa, pass, false, &tile, current, rect);
    if (nfh_convolution_kernels(blur->isa)->has_nan(&results)) {
      ok = extract_weights(blur->isa, &tile) &&
           (current->weights.values ||
            nfh_plane_allocate_filled(&current->weights, current->values.rect, 1));
      if (ok)
        run_pass(blur->isa, pass, false, &tile, current, rect);
    }
  }
  free_weighted_plane(&tile);
  return ok;
}

static bool downsample_source(const NfhGaussian *blur, NfhRect rect, NfhWeightedPlane *current)
{
  const int row_count = TILE_SIZE / blur->vertical.passes[0].decimation;
  bool ok = allocate_weighted_plane(current, rect, false);
  for (NfhRect tile = {}; ok && nfh_get_next_tile(rect, TILE_SIZE, row_count, &tile);)
    ok = downsample_tile(blur, current, tile);
  return ok;
}

/* Resampling passes run vertically on the transposed plane, where they vectorize. */
static bool blur_horizontally(const NfhGaussian *blur, NfhWeightedPlane *current, NfhRect rect)
{
  const NfhFirCascade *cascade = &blur->horizontal;
  if (cascade->pass_count == 1)
    return apply_pass(blur->isa, &cascade->passes[0], true, current, rect);

  bool ok = transpose_weighted_plane(blur->isa, current);
  for (int i = 0; ok && i < cascade->pass_count; i++)
    ok = apply_pass(blur->isa, &cascade->passes[i], false, current,
                    get_cascade_input(cascade, i + 1, nfh_rect_transpose(rect)));
  return ok && transpose_weighted_plane(blur->isa, current);
}

/* Runs all but the last vertical pass. The result has weights if the source has invalid pixels. */
static bool compute_intermediate_rows(const NfhGaussian *blur, NfhRect area,
                                      NfhWeightedPlane *current)
{
  const NfhFirCascade *vertical = &blur->vertical;
  const bool is_coarse = vertical->pass_count > 1;
  const NfhRect rows = get_cascade_input(vertical, is_coarse ? 1 : 0, area);
  const NfhRect wide_rows =
      nfh_rect_transpose(get_cascade_input(&blur->horizontal, 0, nfh_rect_transpose(rows)));

  if (is_coarse ? !downsample_source(blur, wide_rows, current)
                : !read_source(blur, wide_rows, current))
    return false;
  if (!is_coarse && nfh_convolution_kernels(blur->isa)->has_nan(&current->values) &&
      !extract_weights(blur->isa, current))
    return false;

  return blur_horizontally(blur, current, rows) &&
         (!is_coarse || apply_pass(blur->isa, &vertical->passes[1], false, current,
                                   get_cascade_input(vertical, 2, area)));
}

static bool fill_blur(const NfhPlaneSource *field, const NfhPlane *destination)
{
  const NfhGaussian *blur = (const NfhGaussian *)field;
  NfhWeightedPlane local_rows = {};
  const NfhWeightedPlane *rows = blur->coarse_rows.values.values ? &blur->coarse_rows : &local_rows;
  const bool ok =
      rows != &local_rows || compute_intermediate_rows(blur, destination->rect, &local_rows);
  if (ok)
    run_pass(blur->isa, &blur->vertical.passes[nfh_max(blur->vertical.pass_count - 1, 0)], false,
             rows, &(NfhWeightedPlane){.values = *destination}, destination->rect);
  free_weighted_plane(&local_rows);
  return ok;
}

bool nfh_gaussian_init(NfhGaussian *blur, const NfhPlaneSource *source,
                       const NfhImageDomain *domain, double sigma, NfhRect area)
{
  *blur = (NfhGaussian){.field = {fill_blur}, .source = source, .isa = domain->isa};
  return nfh_fir_cascade_init(&blur->horizontal, sigma, domain->width, domain->border_x) &&
         nfh_fir_cascade_init(&blur->vertical, sigma, domain->height, domain->border_y) &&
         (blur->vertical.pass_count == 1 ||
          compute_intermediate_rows(blur, area, &blur->coarse_rows));
}

void nfh_gaussian_clear(NfhGaussian *blur)
{
  nfh_fir_cascade_clear(&blur->horizontal);
  nfh_fir_cascade_clear(&blur->vertical);
  free_weighted_plane(&blur->coarse_rows);
}
