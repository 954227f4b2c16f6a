/* Image files as raw sample values: no transfer curve, profile or premultiplication is applied.
 * Any thread may call these functions. Paths are in GLib's file name encoding. An error message
 * gives the cause; the caller adds the file's name. */
#pragma once

#include "base/executor.h"
#include "io/packed-pixels.h"
#include "io/pixel-store.h"

/* The marker is the text in a written file's metadata that identifies this program and the kind of
 * map, such as "Normal From Height: normal". It is in the field for the software's name, which an
 * editor that saves the file replaces. */
#define NFH_MARKER_PREFIX "Normal From Height: "

/* Both include the terminating NUL. The marker fits the 36 unused bytes of a DDS header. */
constexpr int NFH_MAP_NAME_SIZE = 16;
constexpr int NFH_MARKER_SIZE = sizeof NFH_MARKER_PREFIX - 1 + NFH_MAP_NAME_SIZE;

typedef struct {
  int raw_width;               /* of a headerless file, or 0 if it is square */
  const NfhExecutor *executor; /* optional; provides threads and cancellation */
  NfhPalette *palette;         /* optional; receives the palette of a PNG file */
} NfhReadOptions;

typedef struct {
  int width, height;
  /* A pixel's width on the ground, and that divided by its height. Both are 0 if unknown. */
  double meters_per_pixel, pixel_aspect;
  /* The elevation between the normalized sample values 0 and 1, or 0 if unknown. The `strength` of
   * the true slope is meters_per_unit / meters_per_pixel. */
  double meters_per_unit;
  char map_name[NFH_MAP_NAME_SIZE]; /* from the marker; empty unless we wrote the file */
} NfhFileInfo;

/* Whether the extension of `name`, in any letter case, is that of a format with a decoder. */
bool nfh_has_readable_extension(const char *name);

/* Reads only the header. `options` may be nullptr, here and below. */
bool nfh_probe_file(const char *path, const NfhReadOptions *options, NfhFileInfo *info,
                    GError **error);

/* Decodes the first image of a file. Signed and 32-bit integer elevations become floats in meters,
 * and declared no-data values become NaN. `info` may be nullptr.
 *
 * After NFH_ERROR_UNSUPPORTED_FORMAT, and only then, GIMP's loaders may be tried. */
NfhPixelStore *nfh_read_file(const char *path, const NfhReadOptions *options, NfhFileInfo *info,
                             GError **error);

/* Whether `path` is an image that we wrote as the kind of map `map_name`. Reads only the header. */
bool nfh_file_has_marker(const char *path, const char *map_name);
