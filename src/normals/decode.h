/* Decodes normal maps into planes of vectors, and transforms those. */
#pragma once

#include "base/image.h"
#include "base/plane.h"
#include "settings/settings.h"
#include "simd/isa.h"

enum {
  NFH_X,
  NFH_Y,
  NFH_Z,
  NFH_OPACITY,
  NFH_NORMAL_PLANE_COUNT
};

/* At this width the planes of a block or two stay in the second-level cache. */
static constexpr int NFH_NORMALS_BLOCK_WIDTH = 128;

/* Raw vectors: in the map's convention, and of any length. NaN in x marks an invalid pixel: one
 * that is transparent, not finite, or black, which bakers leave between UV islands.
 *
 * Zero lies between two integer codes, 127 and 128 in 8 bits, and programs differ in which they
 * write. The upper one is decoded as 0. The lower one keeps its value, so that it can be written
 * back, and arithmetic treats everything within `dead_zone` as 0, so neither sign is favored. */
typedef struct {
  NfhPlane planes[NFH_NORMAL_PLANE_COUNT];
  float dead_zone;
} NfhNormalPlanes;

static inline float nfh_normals_get_dead_zone(NfhSampleType sample_type)
{
  return nfh_sample_type_is_integer(sample_type)
             ? (float)(1.5 / nfh_sample_type_get_max_value(sample_type))
             : 0;
}

/* Returns false if an allocation fails; `normals` can be freed either way. */
bool nfh_normals_allocate(NfhNormalPlanes *normals, NfhRect rect);
void nfh_normals_free(NfhNormalPlanes *normals);

static inline NfhRect nfh_normals_get_rect(const NfhNormalPlanes *normals)
{
  return normals->planes[NFH_X].rect;
}

/* A view of `rect`, with its origin moved to x, y. It shares the memory of `normals`. */
NfhNormalPlanes nfh_normals_crop(const NfhNormalPlanes *normals, NfhRect rect, int x, int y);

typedef struct {
  const NfhImage *image; /* RGB or RGBA */
  NfhPacking packing;
  NfhIsa isa;
  bool ignores_alpha; /* alpha is data, so pixels where it is 0 are valid */
  bool has_blue_data; /* LabPBR; `packing` is XY */
} NfhNormalMap;

/* Auto selects the standard packing. */
static inline void nfh_normal_map_set_packing(NfhNormalMap *map, NfhSourcePacking packing)
{
  map->has_blue_data = packing == NFH_SOURCE_PACKING_LABPBR;
  map->packing =
      map->has_blue_data ? NFH_PACKING_XY : nfh_max((int)packing - NFH_SOURCE_PACKING_XYZ, 0);
}

/* Fills `destination`, which lies within the map. */
void nfh_normals_read(const NfhNormalMap *map, NfhNormalPlanes *destination);

/* Allocates and reads. Returns false if an allocation fails; `normals` can be freed either way. */
bool nfh_normals_decode_rect(const NfhNormalMap *map, NfhRect rect, NfhNormalPlanes *normals);

/* The largest error from storing a component in this sample type and mirroring it. */
float nfh_normals_get_rounding_error(NfhSampleType sample_type);

typedef struct {
  float scale; /* of the slopes; a vector that this changes is normalized */
  bool flip_x, flip_y;
  bool scales_by_opacity; /* of the slopes, in addition to `scale` */
  bool normalize; /* only beyond `rounding_error`, so that unit vectors keep their raw values */
  float rounding_error;
} NfhAdjustment;

/* The size of the tiles that detection samples: GIMP's, as whole tiles are the cheapest to read. */
static constexpr int NFH_SAMPLE_TILE_SIZE = 128;

/* Sums by column, which unlike sums by lane do not depend on the instruction set. */
typedef struct {
  float terms[NFH_SAMPLE_TILE_SIZE], squared_terms[NFH_SAMPLE_TILE_SIZE];
  float weights[NFH_SAMPLE_TILE_SIZE];
} NfhColumnSums;

typedef struct {
  void (*decode_view)(const NfhNormalMap *map, const NfhImageView *view,
                      const NfhNormalPlanes *destination);

  /* The next three work in place. Adjusting makes invalid pixels flat. */
  void (*adjust_normals)(const NfhNormalPlanes *normals, const NfhAdjustment *adjustment);
  /* The next two write into the row padding, so the planes must not be cropped views. `base` and
   * `detail` are adjusted, and cover the same pixels. */
  void (*reorient_normals)(const NfhNormalPlanes *base, const NfhNormalPlanes *detail,
                           float rounding_error, bool ignores_alpha);
  /* Replaces x and y by the height difference per pixel to the right and downward, for the OpenGL
   * convention. Both are NaN at invalid pixels. */
  void (*compute_gradients)(const NfhNormalPlanes *normals, float max_slope);

  /* With u = da/dy and v = db/dx on each valid square of four pixels, sums the term 2 u v and the
   * weight u² + v², both divided by u² + v² + `noise`². */
  void (*correlate_derivatives)(const NfhPlane *a, const NfhPlane *b, float noise,
                                NfhColumnSums *sums);

  /* Adds `row_count` weighted rows of `plane`, from `rows` downward, to `sums`, and writes its row
   * padding. */
  void (*add_rows)(float *sums, const NfhPlane *plane, const float *rows, const float *weights,
                   int row_count);
} NfhNormalsKernels;

NFH_DECLARE_KERNELS(NfhNormalsKernels, nfh_normals_kernels)
