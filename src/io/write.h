/* Maps as image files. Sample values are stored raw: no transfer curve, profile or
 * premultiplication. The image is rendered and encoded in bands, and is never whole in memory. */
#pragma once

#include "io/read.h"
#include "plan/plan.h"

#include <gio/gio.h>

typedef enum : uint8_t {
  NFH_OUTPUT_FORMAT_PNG,
  NFH_OUTPUT_FORMAT_TGA,
  NFH_OUTPUT_FORMAT_TIFF,
  NFH_OUTPUT_FORMAT_EXR,
  NFH_OUTPUT_FORMAT_DDS,
  NFH_OUTPUT_FORMAT_COUNT,
} NfhOutputFormat;

typedef enum : uint8_t {
  NFH_COMPRESSION_NONE,
  NFH_COMPRESSION_BC3,
  /* Stores X and Y of a normal map. So that no channel is lost, a gray map is written as BC4, the
   * one-channel form, and any other map as BC3. */
  NFH_COMPRESSION_BC5,
} NfhCompression;

/* The usual extension, without the dot. */
const char *nfh_output_format_get_extension(NfhOutputFormat format);

/* Finds the format from the extension of `name`, in any letter case. */
bool nfh_find_output_format(const char *name, NfhOutputFormat *format);

/* Writes the view of `target`, which has the source's size and channel_count, and samples of
 * NFH_SAMPLE_U8, U16, HALF or FLOAT. Threads call it concurrently. */
typedef NfhStatus (*NfhRenderFunc)(const NfhMemoryImage *target, const void *context);

typedef struct {
  int width, height;
  int channel_count;             /* 1 gray, 2 gray and alpha, 3 RGB, 4 RGBA */
  bool is_high_depth;            /* whether `bits` 0 selects 16 */
  bool is_normal_map;            /* if so, mipmaps are renormalized */
  NfhPacking packing;            /* of a normal map */
  bool has_data_alpha;           /* alpha is a height or X, which a normal map in BC5 would lose */
  int block_width, block_height; /* areas that `render` computes efficiently, or 0 for any */
  NfhRenderFunc render;
  const void *context;
} NfhPixelSource;

/* The output of `plan`, which must outlive the result: RGB for normals or else gray, with alpha if
 * the settings put data there or keep the source's. The caller may change the fields. */
NfhPixelSource nfh_pixel_source_from_plan(const NfhPlan *plan);

/* The pixels of `image`, which must outlive the result, converted to the file's sample type. The
 * caller may change the fields, except the size and channel_count. */
NfhPixelSource nfh_pixel_source_from_image(const NfhImage *image);

typedef struct {
  NfhOutputFormat format;
  int bits; /* 8, 16, 32 (float, for TIFF and EXR), or 0 to follow is_high_depth */
  /* For DDS. Each mip texel is the area average of the texels that it covers. That footprint never
   * crosses the border, so a map that tiles does so at every level. */
  NfhCompression compression;
  bool mipmaps;
  const char *map_name;        /* for the marker: "normal", "orm" and so on; nullptr for none */
  const NfhExecutor *executor; /* optional; provides threads and cancellation */
  /* Optional. Called on the executor's threads, one at a time, with a `fraction` up to 1. */
  void (*report_progress)(double fraction, void *context);
  void *progress_context;
} NfhWriteOptions;

/* Fails with NFH_ERROR_INVALID_ARGUMENT if `format` does not support `bits`, `compression` or
 * `mipmaps`. */
bool nfh_write_options_validate(const NfhWriteOptions *options, GError **error);

/* Encodes a whole file into `stream`, which is at position 0 and is left open. TIFF, EXR and DDS
 * need a seekable stream, such as a staged file's or a resizable GMemoryOutputStream. */
bool nfh_write_image(GOutputStream *stream, const NfhPixelSource *source,
                     const NfhWriteOptions *options, GError **error);
