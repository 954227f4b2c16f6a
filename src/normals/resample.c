#include "normals/resample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A large field is read this many rows at a time. */
static constexpr int BAND_HEIGHT = 256;

/* For each of a run of output lines, the weights of `tap_count` consecutive lines of the field. */
typedef struct {
  int tap_count; /* a multiple of four */
  int *first_lines;
  float *weights;
  int start, length; /* of the field's lines that any of them reads */
} Filter;

double nfh_evaluate_catmull_rom(double distance)
{
  const double d = fabs(distance);
  return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : d < 2 ? ((2.5 - 0.5 * d) * d - 4) * d + 2 : 0;
}

/* The field has `line_count` lines, and advances by `step` per output line. */
static bool make_filter(Filter *filter, int first_output, int output_count, double step,
                        int line_count, bool wraps)
{
  const double filter_scale = fmax(step, 1);
  const int tap_count = 4 * (int)ceil(filter_scale);
  *filter = (Filter){.tap_count = tap_count,
                     .first_lines = calloc(output_count, sizeof(int)),
                     .weights = calloc((size_t)output_count * tap_count, sizeof(float))};
  if (!filter->first_lines || !filter->weights)
    return false;

  for (int i = 0; i < output_count; i++) {
    const double center = (first_output + i + 0.5) * step - 0.5;
    const int unclamped_line = (int)floor(center - 2 * filter_scale) + 1;
    const int line = filter->first_lines[i] =
        wraps ? unclamped_line : nfh_clamp(unclamped_line, 0, nfh_max(line_count - tap_count, 0));
    float *weights = filter->weights + (size_t)i * tap_count;
    double sum = 0;
    for (int tap = 0; tap < tap_count && (wraps || tap < line_count); tap++)
      sum += weights[tap] = (float)nfh_evaluate_catmull_rom((line + tap - center) / filter_scale);
    for (int tap = 0; tap < tap_count; tap++)
      weights[tap] /= (float)sum;
  }
  filter->start = filter->first_lines[0];
  filter->length = filter->first_lines[output_count - 1] + tap_count - filter->start;
  return true;
}

static void free_filter(Filter *filter)
{
  free(filter->first_lines);
  free(filter->weights);
}

void nfh_normals_copy(const NfhNormalPlanes *source, NfhNormalPlanes *destination)
{
  destination->dead_zone = source->dead_zone;
  for (int i = NFH_X; i <= NFH_Z; i++)
    nfh_plane_copy(&source->planes[i], &destination->planes[i]);
}

/* Fills `destination` at any position, as if the field were periodic. */
static bool fill_repeating(const NfhNormalsField *field, NfhNormalPlanes *destination)
{
  const NfhRect rect = nfh_normals_get_rect(destination);
  const int width = nfh_min(rect.width, field->width), height = nfh_min(rect.height, field->height);
  for (NfhRect run = rect; run.y < rect.y + height; run.y += run.height)
    for (run.x = rect.x; run.x < rect.x + width; run.x += run.width) {
      const int x = nfh_floor_mod(run.x, field->width), y = nfh_floor_mod(run.y, field->height);
      run.width = nfh_min(field->width - x, rect.x + width - run.x);
      run.height = nfh_min(field->height - y, rect.y + height - run.y);
      NfhNormalPlanes part = nfh_normals_crop(destination, run, x, y);
      if (!field->fill(field, &part))
        return false;
      destination->dead_zone = part.dead_zone;
    }

  /* The other periods are copies of the first. */
  for (const NfhPlane *plane = destination->planes; plane <= &destination->planes[NFH_Z]; plane++)
    for (ptrdiff_t y = 0; y < rect.height; y++) {
      float *row = plane->values + y * plane->stride;
      if (y >= height)
        memcpy(row, row - height * plane->stride, sizeof(float) * rect.width);
      for (int x = width; y < height && x < rect.width; x++)
        row[x] = row[x - width];
    }
  return true;
}

/* `sums` has the output's rows and the field's columns. Rows are always added in the same order, so
 * the result does not depend on the bands. */
static bool filter_rows(const NfhResampling *resampling, const Filter *filter,
                        NfhNormalPlanes *sums)
{
  const NfhRect rect = nfh_normals_get_rect(sums);
  for (int i = NFH_X; i <= NFH_Z; i++)
    memset(sums->planes[i].values, 0, sizeof(float) * sums->planes[i].stride * rect.height);

  const int end = filter->start + filter->length;
  bool ok = true;
  for (int top = filter->start; ok && top < end; top += BAND_HEIGHT) {
    const int bottom = nfh_min(top + BAND_HEIGHT, end);
    NfhNormalPlanes band;
    ok = nfh_normals_allocate(&band, (NfhRect){rect.x, top, rect.width, bottom - top}) &&
         fill_repeating(resampling->field, &band);
    sums->dead_zone = band.dead_zone;

    for (int i = NFH_X; ok && i <= NFH_Z; i++)
      for (int y = 0; y < rect.height; y++) {
        const int first_row = nfh_max(filter->first_lines[y], top);
        const int row_count =
            nfh_min(filter->first_lines[y] + filter->tap_count, bottom) - first_row;
        if (row_count > 0)
          nfh_normals_kernels(resampling->isa)
              ->add_rows(nfh_plane_get_pointer(&sums->planes[i], rect.x, rect.y + y),
                         &band.planes[i], nfh_plane_get_pointer(&band.planes[i], rect.x, first_row),
                         filter->weights + (size_t)y * filter->tap_count + first_row -
                             filter->first_lines[y],
                         row_count);
      }
    nfh_normals_free(&band);
  }
  return ok;
}

/* Four taps at a time, each in its own lane. */
typedef float Float4 __attribute__((vector_size(4 * sizeof(float))));

static inline Float4 load_float4(const float *values)
{
  Float4 vector;
  memcpy(&vector, values, sizeof vector);
  return vector;
}

/* The sum of the lanes of each of four vectors. */
static inline Float4 sum_lanes(const Float4 v[4])
{
  const Float4 ab = __builtin_shufflevector(v[0], v[1], 0, 1, 4, 5) +
                    __builtin_shufflevector(v[0], v[1], 2, 3, 6, 7);
  const Float4 cd = __builtin_shufflevector(v[2], v[3], 0, 1, 4, 5) +
                    __builtin_shufflevector(v[2], v[3], 2, 3, 6, 7);
  return __builtin_shufflevector(ab, cd, 0, 2, 4, 6) + __builtin_shufflevector(ab, cd, 1, 3, 5, 7);
}

static inline void filter_columns(const Filter *filter, int tap_count,
                                  const NfhNormalPlanes *source, const NfhNormalPlanes *destination)
{
  const NfhRect rect = nfh_normals_get_rect(destination);
  const int start = filter->start, *first_lines = filter->first_lines;
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const float *rows[3];
    float *results[3];
    for (int i = NFH_X; i <= NFH_Z; i++) {
      rows[i] = nfh_plane_get_pointer(&source->planes[i], start, y);
      results[i] = nfh_plane_get_pointer(&destination->planes[i], rect.x, y);
    }
    for (int x = 0; x < rect.width; x++) {
      Float4 sums[4] = {};
      for (int tap = 0; tap < tap_count; tap += 4) {
        const Float4 weights = load_float4(filter->weights + (size_t)x * tap_count + tap);
        for (int i = NFH_X; i <= NFH_Z; i++) {
          const Float4 products = load_float4(rows[i] + (first_lines[x] - start + tap)) * weights;
          sums[i] = tap == 0 ? products : sums[i] + products;
        }
      }
      const Float4 vector = sum_lanes(sums);
      for (int i = NFH_X; i <= NFH_Z; i++)
        results[i][x] = vector[i];
    }
  }
}

bool nfh_resample(const NfhResampling *resampling, NfhNormalPlanes *destination)
{
  const NfhNormalsField *field = resampling->field;
  const double step_x = (double)field->width * resampling->repeat / resampling->width;
  const double step_y = (double)field->height * resampling->repeat / resampling->height;
  if (step_x == 1 && step_y == 1)
    return fill_repeating(field, destination);

  const NfhRect rect = nfh_normals_get_rect(destination);
  Filter columns = {}, rows = {};
  NfhNormalPlanes sums = {};
  const bool ok =
      make_filter(&columns, rect.x, rect.width, step_x, field->width, resampling->wrap_x) &&
      make_filter(&rows, rect.y, rect.height, step_y, field->height, resampling->wrap_y) &&
      nfh_normals_allocate(&sums, (NfhRect){columns.start, rect.y, columns.length, rect.height}) &&
      filter_rows(resampling, &rows, &sums);
  /* Upscaling always has four taps, and the constant saves half the time. */
  if (ok && columns.tap_count == 4)
    filter_columns(&columns, 4, &sums, destination);
  else if (ok)
    filter_columns(&columns, columns.tap_count, &sums, destination);
  destination->dead_zone = sums.dead_zone;

  nfh_normals_free(&sums);
  free_filter(&columns);
  free_filter(&rows);
  return ok;
}
