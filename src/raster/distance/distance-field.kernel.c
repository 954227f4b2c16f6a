#include "raster/distance/distance-field.h"

#include "simd/cross-lane.h"

/* The number of lines whose minima are found together, by exhaustive search. */
static constexpr int LEAF_SIZE = 8;

/* Computes results[i] = min over j of costs[j] + (i - j)², in each lane. */
typedef struct {
  const float *costs;
  float *results;
  int radius; /* no cost exceeds its square, so no optimal j is further from i */
  const float *squares;
} Search;

/* The inclusive range of the j to consider. */
typedef struct {
  int first, last;
} Range;

/* Removes the j that are more than the radius from each of `start` .. `end` - 1. */
static Range clip_range(const Search *search, Range range, int start, int end)
{
  return (Range){nfh_max(range.first, start - search->radius),
                 nfh_min(range.last, end - 1 + search->radius)};
}

static void search_leaf(const Search *search, int start, Range range)
{
  NfhVecF32 minima[LEAF_SIZE];
  for (int i = 0; i < LEAF_SIZE; i++)
    minima[i] = nfh_vec_splat(search->squares[search->radius]);
  for (ptrdiff_t j = range.first; j <= range.last; j++) {
    const NfhVecF32 cost = nfh_vec_load(search->costs + j * NFH_LANES);
    const float *squares = search->squares + (start - j);
    /* Otherwise GCC carries the squares over in registers, which is slower than loading them. */
    __asm__("" : "+r"(squares));
    for (int i = 0; i < LEAF_SIZE; i++)
      minima[i] = nfh_vec_min(cost + squares[i], minima[i]);
  }
  for (ptrdiff_t i = 0; i < LEAF_SIZE; i++)
    nfh_vec_store(search->results + (start + i) * NFH_LANES, minima[i]);
}

static bool is_clamped(const Search *search, ptrdiff_t line)
{
  return !nfh_vec_any(nfh_vec_load(search->costs + line * NFH_LANES) <
                      search->squares[search->radius]);
}

/* The optimal j does not decrease with i. So the optimum for a position between the two halves of
 * `start` .. `end` limits the range of each half. */
static void search_lines(const Search *search, int start, int end, Range range)
{
  range = clip_range(search, range, start, end);
  if (end - start > 4 * LEAF_SIZE) {
    while (range.first <= range.last && is_clamped(search, range.first))
      range.first++;
    while (range.first < range.last && is_clamped(search, range.last))
      range.last--;
  }
  if (end - start <= LEAF_SIZE || range.last - range.first < LEAF_SIZE) {
    for (; start < end; start += LEAF_SIZE)
      search_leaf(search, start, clip_range(search, range, start, start + LEAF_SIZE));
    return;
  }

  const int middle = start + (end - start + LEAF_SIZE) / (2 * LEAF_SIZE) * LEAF_SIZE;
  const Range window = clip_range(search, range, middle - 1, middle + 1);
  NfhVecF32 minimum = nfh_vec_splat(__builtin_inff()), best_offset = {};
  NfhVecI32 offsets = (NfhVecI32){} + (window.first - middle);
  for (ptrdiff_t j = window.first; j <= window.last; j++, offsets += 1) {
    /* (offset + 0.5)², less a constant. */
    const NfhVecF32 offset = nfh_vec_to_f32(offsets);
    const NfhVecF32 cost = nfh_vec_load(search->costs + j * NFH_LANES) + (offset * offset + offset);
    minimum = nfh_vec_min(cost, minimum);
    best_offset = nfh_vec_select(cost == minimum, offset, best_offset);
  }
  const Range left = {range.first,
                      nfh_min(middle + (int)nfh_vec_reduce_max(best_offset), range.last)};
  const Range right = {nfh_max(middle - (int)nfh_vec_reduce_max(-best_offset), range.first),
                       range.last};
  search_lines(search, start, middle, left);
  search_lines(search, middle, end, right);
}

/* Requires pass->neighbors to be filled with infinity. */
static void find_neighbors(const NfhDistancePass *pass)
{
  const NfhPlane neighbors = pass->neighbors;
  for (int strip = pass->strip_count; strip > 0; strip--) {
    float *row = nfh_plane_get_pointer(&neighbors, 0, strip - 1);
    if (strip < pass->strip_count)
      memcpy(row, row + neighbors.stride, sizeof(float) * neighbors.rect.width);
    for (int i = pass->strip_starts[strip]; i < pass->strip_starts[strip + 1]; i++) {
      const NfhSeed seed = pass->seeds[i];
      row[seed.line] = seed.position < row[seed.line] ? seed.position : row[seed.line];
    }
  }
}

/* Strips must run in order. */
static void search_strip(const NfhDistancePass *pass, int strip, float *results)
{
  /* Negated, so that infinity means none here too. */
  float *previous = nfh_plane_get_pointer(&pass->neighbors, 0, -1);
  const float *next = nfh_plane_get_pointer(&pass->neighbors, 0, strip);
  for (int i = pass->strip_starts[strip - 1]; i < pass->strip_starts[strip]; i++) {
    const NfhSeed seed = pass->seeds[i];
    previous[seed.line] =
        -seed.position < previous[seed.line] ? -seed.position : previous[seed.line];
  }

  const NfhVecF32 positions = nfh_vec_to_f32(nfh_vec_iota(strip * NFH_LANES));
  const int line_count = pass->neighbors.rect.width;
  const float radius = (float)pass->radius;
  float *costs = pass->costs;
  for (ptrdiff_t line = 0; line < line_count; line++) {
    const NfhVecF32 distances =
        nfh_vec_min_scalar(nfh_vec_min(positions + previous[line], next[line] - positions), radius);
    nfh_vec_store(costs + line * NFH_LANES, distances * distances);
  }
  for (int i = pass->strip_starts[strip], end = pass->strip_starts[strip + 1]; i < end; i++) {
    float *cost = costs + (ptrdiff_t)pass->seeds[i].line * NFH_LANES;
    const NfhVecF32 distances = positions - pass->seeds[i].position;
    nfh_vec_store(cost, nfh_vec_min(distances * distances, nfh_vec_load(cost)));
  }

  const Search search = {costs + (ptrdiff_t)pass->first_line * NFH_LANES, results, pass->radius,
                         pass->squares};
  search_lines(&search, 0, pass->line_count,
               (Range){-pass->first_line, line_count - 1 - pass->first_line});
}

static void run_x_pass(const NfhDistancePass *pass, const NfhPlane *squared_distances)
{
  find_neighbors(pass);
  for (int strip = 0; strip < pass->strip_count; strip++)
    search_strip(pass, strip, nfh_plane_get_pointer(squared_distances, 0, strip));
}

static void run_y_pass(const NfhDistancePass *pass, const NfhPlane *x_distances, float *scratch,
                       float max_inside, float max_outside, const NfhPlane *plane)
{
  find_neighbors(pass);
  const int width = plane->rect.width, height = plane->rect.height;
  for (int top = 0; top < height; top += NFH_LANES) {
    search_strip(pass, top / NFH_LANES, scratch);
    for (int x = 0; x < width; x += NFH_LANES) {
      const float *x_results = nfh_plane_get_pointer(x_distances, top * NFH_LANES, x / NFH_LANES);
      NfhVecF32 y_results[NFH_LANES];
      nfh_vec_load_columns(scratch + (ptrdiff_t)x * NFH_LANES, NFH_LANES, NFH_LANES, y_results);

      for (ptrdiff_t i = 0; i < nfh_min(NFH_LANES, height - top); i++) {
        float *values = plane->values + (top + i) * plane->stride + x;
        __builtin_prefetch(x_results + (NFH_LANES + i) * NFH_LANES);
        const NfhVecF32 distance =
            nfh_vec_sqrt(nfh_vec_min(nfh_vec_load(x_results + i * NFH_LANES), y_results[i]));
        nfh_vec_store(values, nfh_vec_select(nfh_vec_load(values) >= NFH_CONTOUR_LEVEL,
                                             nfh_vec_min_scalar(distance, max_inside),
                                             -nfh_vec_min_scalar(distance, max_outside)));
      }
    }
  }
}

const NfhDistanceKernels NFH_KERNELS(nfh_distance_kernels) = {NFH_LANES, run_x_pass, run_y_pass};
