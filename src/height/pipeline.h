/* The stages that process the height, in order: deband, denoise, the equalizer and the bevel. A
 * stage whose settings are at their defaults is skipped. */
#pragma once

#include "height/bevel/bevel.h"
#include "height/equalizer.h"

/* It has internal pointers, so it must not move. */
typedef struct {
  const NfhPlaneSource *field; /* the processed heights */
  NfhValueRange levels;
  double pixels_per_unit;

  NfhPaddedSource raw;
  NfhCachedSource cache;
  NfhEqualizer equalizer;
  NfhBevel bevel;
} NfhHeightPipeline;

/* The radius of the source pixels that affect a processed height, at any scale. */
int nfh_height_pipeline_get_halo(const NfhSettings *settings);

/* The size of an area that amortizes the halo and needs little memory. Empty if any size does. */
NfhRect nfh_height_pipeline_get_block_size(const NfhSettings *settings, const NfhImage *image);

/* The extent of pipeline->levels in pixels, on an image of this width. */
double nfh_height_pipeline_get_height_range(const NfhSettings *settings, int width);

/* pipeline->field is defined on `area`, which is within the image or one pixel around it. Stages
 * with a wide halo run here, once, so read the area in small tiles. The lengths in `settings` are
 * already multiplied by `scale`, and `edges` is not auto. Returns false if an allocation fails;
 * clear the pipeline in either case. */
[[nodiscard]] bool nfh_height_pipeline_init(NfhHeightPipeline *pipeline,
                                            const NfhSettings *settings, double scale,
                                            const NfhHeightSource *heights, NfhEdgeMode edges,
                                            NfhRect area);
void nfh_height_pipeline_clear(NfhHeightPipeline *pipeline);
