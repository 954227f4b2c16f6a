#include "height/bevel/bevel.h"

#include "raster/distance/coverage.h"
#include "raster/distance/distance-field.h"

#include <limits.h>
#include <math.h>

/* The distance to discrete points is slightly scalloped, and an aliased outline has steps. A blur
 * with this sigma removes both, and does not change the distance to a straight edge. */
static constexpr double SMOOTHING_SIGMA = 1;

/* Distances are clamped this far past both ends of the bevel, beyond the radius of that blur. */
static constexpr float DISTANCE_MARGIN = 6;

/* Keeps the differences of a level set finite. */
static constexpr float MAX_LEVEL_SET_VALUE = 1e6f;

int nfh_bevel_get_halo(const NfhSettings *settings)
{
  return nfh_distance_field_get_halo((float)settings->bevel + DISTANCE_MARGIN) + NFH_COVERAGE_HALO +
         nfh_gaussian_get_halo(SMOOTHING_SIGMA);
}

/* The heights, mapped so that `bevel-threshold` is the contour level. */
typedef struct {
  NfhPlaneSource field;
  const NfhPlaneSource *heights;
  float threshold, inverse_extent;
} LevelSetSource;

static bool fill_level_set(const NfhPlaneSource *field, const NfhPlane *destination)
{
  const LevelSetSource level_set = *(const LevelSetSource *)field;
  if (!level_set.heights->fill(level_set.heights, destination))
    return false;
  for (int y = 0; y < destination->rect.height; y++) {
    float *row = destination->values + y * destination->stride;
    for (int x = 0; x < destination->rect.width; x++) {
      const float value = (row[x] - level_set.threshold) * level_set.inverse_extent;
      const float clamped =
          fabsf(value) > MAX_LEVEL_SET_VALUE ? copysignf(MAX_LEVEL_SET_VALUE, value) : value;
      row[x] = isnan(value) ? 0 : clamped + NFH_CONTOUR_LEVEL;
    }
  }
  return true;
}

/* The alpha that defines the shape, at any position. */
typedef struct {
  NfhPlaneSource field;
  const NfhPlaneSource *alphas; /* padded; nullptr for a constant `max_alpha` */
  float max_alpha;
  const NfhRect *clip; /* alpha is 0 outside; may be nullptr */
} AlphaSource;

static bool fill_alpha(const NfhPlaneSource *field, const NfhPlane *destination)
{
  const AlphaSource *source = (const AlphaSource *)field;
  NfhRect rect = destination->rect;
  if (source->clip) {
    nfh_plane_set_values(destination, 0);
    rect = nfh_rect_intersect(rect, *source->clip);
    if (nfh_rect_is_empty(rect))
      return true;
  }
  const NfhPlane view = nfh_plane_crop(destination, rect);
  if (source->alphas)
    return source->alphas->fill(source->alphas, &view);
  nfh_plane_set_values(&view, source->max_alpha);
  return true;
}

static bool compute_distances(NfhBevel *bevel, const NfhImage *image, NfhImageDomain domain,
                              NfhRect area)
{
  const NfhSettings *settings = bevel->settings;
  const NfhValueRange levels = bevel->heights.levels;
  const LevelSetSource level_set = {{fill_level_set},
                                    bevel->heights.field,
                                    (float)(levels.min + settings->bevel_threshold * levels.extent),
                                    (float)(1 / levels.extent)};

  /* Unless the border is an outline, the shape continues beyond it. */
  const bool border_is_outline = settings->bevel_outline == NFH_BEVEL_OUTLINE_ALPHA_AND_BORDER;
  if (border_is_outline || domain.border_x != NFH_BORDER_WRAP)
    domain.border_x = NFH_BORDER_CLAMP;
  if (border_is_outline || domain.border_y != NFH_BORDER_WRAP)
    domain.border_y = NFH_BORDER_CLAMP;
  const NfhRect bounds = nfh_image_get_bounds(image);
  const NfhHeightSource raw_alphas = nfh_channel_source_make(image, NFH_SOURCE_ALPHA, domain.isa);
  const NfhPaddedSource padded_alphas = nfh_domain_pad_source(&domain, &raw_alphas.field);
  const AlphaSource alphas = {
      .field = {fill_alpha},
      .alphas = settings->source_alpha == NFH_SOURCE_ALPHA_IGNORE ? nullptr : &padded_alphas.field,
      .max_alpha = (float)raw_alphas.levels.extent,
      .clip = border_is_outline ? &bounds : nullptr};
  const NfhCoverageSource coverage =
      nfh_coverage_source_make(&alphas.field, alphas.max_alpha, domain.isa);

  const bool uses_alpha = settings->bevel_outline != NFH_BEVEL_OUTLINE_HEIGHT;
  const NfhShape shape = {uses_alpha ? &coverage.field : &level_set.field, uses_alpha};
  return nfh_compute_distance_field(shape, &domain, (float)settings->bevel + DISTANCE_MARGIN,
                                    DISTANCE_MARGIN, area, &bevel->distances.plane);
}

static bool fill_beveled(const NfhPlaneSource *field, const NfhPlane *destination)
{
  const NfhBevel *bevel = (const NfhBevel *)field;
  const NfhGaussian *blur = &bevel->smoothed_distances;
  NfhPlane distances = {};
  const bool ok = bevel->heights.field->fill(bevel->heights.field, destination) &&
                  nfh_plane_source_read(&blur->field, destination->rect, &distances);
  if (ok)
    nfh_bevel_kernels(blur->isa)->add_bevel_height(bevel, &distances, destination);
  nfh_plane_free(&distances);
  return ok;
}

bool nfh_bevel_init(NfhBevel *bevel, NfhBevelInput heights, const NfhImage *image,
                    const NfhSettings *settings, const NfhImageDomain *domain, NfhRect area)
{
  *bevel = (NfhBevel){.field = {fill_beveled},
                      .heights = heights,
                      .settings = settings,
                      .distances = nfh_memory_source_make()};

  /* Distances beyond the border are computed, not padded, so the blur must not fold its taps. */
  const NfhImageDomain unbounded = {.width = INT_MAX, .height = INT_MAX, .isa = domain->isa};
  const double sigma = SMOOTHING_SIGMA * domain->scale;
  return compute_distances(bevel, image, *domain,
                           nfh_rect_inflate(area, nfh_gaussian_get_halo(sigma))) &&
         nfh_gaussian_init(&bevel->smoothed_distances, &bevel->distances.field, &unbounded, sigma,
                           area);
}

void nfh_bevel_clear(NfhBevel *bevel)
{
  nfh_gaussian_clear(&bevel->smoothed_distances);
  nfh_plane_free(&bevel->distances.plane);
}
