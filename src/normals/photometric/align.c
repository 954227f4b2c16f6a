/* Cross-correlation of gradient magnitudes, from coarse to fine. Shadows bias it toward the lights.
 */
#include "normals/photometric/align.h"

#include "base/blocks.h"
#include "raster/downsample.h"

#include <math.h>

static constexpr int MAX_WINDOW_SIZE = 128;
/* In pixels of the level at which the windows cover the image, and of each finer one. */
static constexpr int COARSE_SEARCH_RADIUS = 8;
static constexpr int FINE_SEARCH_RADIUS = 3;
/* A lower peak may be noise, and leaves the shift unchanged. */
static constexpr double MIN_CORRELATION = 0.05;
/* A smaller shift, in pixels, is within the error of the estimate. */
static constexpr double MIN_SHIFT = 0.05;

/* The start of a window on one axis. Windows stay off the border, where padding would bias them. */
static int get_window_start(int axis_length, int window_size, bool is_second)
{
  const int start = (axis_length / 2 + FINE_SEARCH_RADIUS - window_size) / 2;
  return is_second ? axis_length - start - window_size : start;
}

NfhRect nfh_get_alignment_window(const NfhImage *image, int level, int index)
{
  const int width = nfh_get_mip_size(image->width, level);
  const int height = nfh_get_mip_size(image->height, level);
  NfhRect window = {.width = nfh_clamp(width / 2 - FINE_SEARCH_RADIUS, 1, MAX_WINDOW_SIZE),
                    .height = nfh_clamp(height / 2 - FINE_SEARCH_RADIUS, 1, MAX_WINDOW_SIZE)};
  window.x = get_window_start(width, window.width, index % 2);
  window.y = get_window_start(height, window.height, index / 2);
  return window;
}

void nfh_normalize_mean(const NfhPlane *plane, float offset)
{
  double sum = 0, valid_count = 0;
  for (ptrdiff_t y = 0; y < plane->rect.height; y++)
    for (ptrdiff_t i = y * plane->stride; i < y * plane->stride + plane->rect.width; i++)
      if (!isnan(plane->values[i])) {
        sum += plane->values[i];
        valid_count++;
      }
  const float factor = sum > 0 ? (float)(valid_count / sum) : NAN;
  for (ptrdiff_t y = 0; y < plane->rect.height; y++)
    for (ptrdiff_t i = y * plane->stride; i < y * plane->stride + plane->rect.width; i++)
      plane->values[i] = plane->values[i] * factor + offset;
}

/* Gradient magnitudes with a mean of 0, and 0 where they are invalid. */
static bool read_gradient_magnitudes(const NfhShot *shot, int level, NfhRect rect,
                                     NfhPlane *magnitudes)
{
  [[gnu::cleanup(nfh_plane_free)]] NfhPlane luminance = {};
  if (!nfh_shot_read_luminance(shot, level, nfh_rect_inflate(rect, 1), &luminance) ||
      !nfh_plane_allocate(magnitudes, rect))
    return false;
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const float *input = nfh_plane_get_pointer(&luminance, rect.x, y);
    float *row = nfh_plane_get_pointer(magnitudes, rect.x, y);
    for (int x = 0; x < rect.width; x++) {
      const float dx = input[x + 1] - input[x - 1];
      const float dy = input[x + luminance.stride] - input[x - luminance.stride];
      row[x] = sqrtf(dx * dx + dy * dy);
    }
  }
  nfh_normalize_mean(magnitudes, -1);
  for (ptrdiff_t y = 0; y < rect.height; y++)
    for (ptrdiff_t i = y * magnitudes->stride; i < y * magnitudes->stride + rect.width; i++)
      magnitudes->values[i] = isfinite(magnitudes->values[i]) ? fminf(magnitudes->values[i], 4) : 0;
  return true;
}

/* The sum over `window` of a(x, y) × b(x + dx, y + dy). */
static double sum_products(NfhRect window, const NfhPlane *a, const NfhPlane *b, int dx, int dy)
{
  float column_sums[MAX_WINDOW_SIZE] = {};
  for (int y = window.y; y < window.y + window.height; y++) {
    const float *row_a = nfh_plane_get_pointer(a, window.x, y);
    const float *row_b = nfh_plane_get_pointer(b, window.x + dx, y + dy);
    for (int x = 0; x < window.width; x++)
      column_sums[x] += row_a[x] * row_b[x];
  }
  double sum = 0;
  for (int x = 0; x < window.width; x++)
    sum += column_sums[x];
  return sum;
}

/* The position of a parabola's maximum, from its values at -1, 0 and 1. */
static double interpolate_peak(double before, double peak, double after)
{
  const double curvature = before + after - 2 * peak;
  return curvature < 0 ? fmin(fmax((before - after) / (2 * curvature), -0.5), 0.5) : 0;
}

typedef struct {
  NfhShot *shots;
  int shot_count, level, search_radius;
  NfhPlane reference_magnitudes[NFH_WINDOW_COUNT];
} SearchContext;

static bool read_reference_window(NfhRect task, void *context)
{
  SearchContext *search = context;
  return read_gradient_magnitudes(
      search->shots, search->level,
      nfh_get_alignment_window(search->shots->image, search->level, task.x),
      &search->reference_magnitudes[task.x]);
}

static bool correlate_shot(NfhRect task, void *context)
{
  const SearchContext *search = context;
  NfhShot *shot = &search->shots[task.x];
  const int radius = search->search_radius + 1, scale = 1 << search->level;
  const int start_x = (int)lround(shot->shift[0] / scale),
            start_y = (int)lround(shot->shift[1] / scale);
  constexpr int CENTER = COARSE_SEARCH_RADIUS + 1;
  double scores[2 * CENTER + 1][2 * CENTER + 1] = {}, reference_energy = 0, energy = 0;

  for (int i = 0; i < NFH_WINDOW_COUNT; i++) {
    const NfhPlane *reference = &search->reference_magnitudes[i];
    const NfhRect window = reference->rect, shifted = nfh_rect_translate(window, start_x, start_y);
    [[gnu::cleanup(nfh_plane_free)]] NfhPlane magnitudes = {};
    if (!read_gradient_magnitudes(shot, search->level, nfh_rect_inflate(shifted, radius),
                                  &magnitudes))
      return false;
    reference_energy += sum_products(window, reference, reference, 0, 0);
    energy += sum_products(shifted, &magnitudes, &magnitudes, 0, 0);
    for (int y = -radius; y <= radius; y++)
      for (int x = -radius; x <= radius; x++)
        scores[CENTER + y][CENTER + x] +=
            sum_products(window, reference, &magnitudes, start_x + x, start_y + y);
  }

  /* Among the equal peaks of a periodic pattern, the nearest wins. */
  double best_score = MIN_CORRELATION * sqrt(reference_energy * energy);
  for (int y = CENTER - radius + 1; y < CENTER + radius; y++)
    for (int x = CENTER - radius + 1; x < CENTER + radius; x++) {
      const double peak = scores[y][x], score = peak * (1 - 0.01 * hypot(x - CENTER, y - CENTER));
      if (score > best_score) {
        best_score = score;
        shot->shift[0] = scale * (start_x + x - CENTER +
                                  interpolate_peak(scores[y][x - 1], peak, scores[y][x + 1]));
        shot->shift[1] = scale * (start_y + y - CENTER +
                                  interpolate_peak(scores[y - 1][x], peak, scores[y + 1][x]));
      }
    }
  return true;
}

static NfhStatus correlate_shots(NfhShot *shots, int shot_count, const NfhExecutor *executor)
{
  SearchContext search = {shots, shot_count, .search_radius = COARSE_SEARCH_RADIUS};
  while (nfh_get_mip_size(nfh_max(shots->image->width, shots->image->height), search.level) >
         2 * MAX_WINDOW_SIZE)
    search.level++;
  for (;; search.level = nfh_max(search.level - 2, 0), search.search_radius = FINE_SEARCH_RADIUS) {
    NfhStatus status = nfh_blocks_run(executor, (NfhRect){0, 0, NFH_WINDOW_COUNT, 1}, 1, 1,
                                      read_reference_window, &search);
    if (status == NFH_OK)
      status = nfh_blocks_run(executor, (NfhRect){1, 0, shot_count - 1, 1}, 1, 1, correlate_shot,
                              &search);
    for (int i = 0; i < NFH_WINDOW_COUNT; i++)
      nfh_plane_free(&search.reference_magnitudes[i]);
    if (status != NFH_OK || search.level == 0)
      return status;
  }
}

NfhStatus nfh_align_shots(NfhShot *shots, int shot_count, const NfhExecutor *executor)
{
  NfhStatus status = correlate_shots(shots, shot_count, executor);
  if (status == NFH_OK && shot_count > 3)
    status = nfh_refine_shifts(shots, shot_count, executor);
  for (int i = 0; i < 2 * shot_count; i++)
    if (fabs(shots[i / 2].shift[i % 2]) < MIN_SHIFT)
      shots[i / 2].shift[i % 2] = 0;
  return status;
}
