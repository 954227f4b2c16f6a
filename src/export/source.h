/* Reads the input file of a conversion. */
#pragma once

#include "io/read.h"
#include "settings/settings.h"

typedef struct {
  int raw_width;           /* of a headerless file, or 0 if it is square */
  bool auto_strength;      /* estimates `strength` from each source */
  double meters_per_pixel; /* if positive, the pixel's width, instead of the file's scale */
  /* Optional. Reads the formats that have no decoder in src/io. It is called only on the thread
   * that started the conversion, and its error need not name the file. */
  NfhPixelStore *(*read_fallback)(const char *path, GError **error);
} NfhSourceOptions;

/* Copies `image` on the calling thread. Any thread may then read the copy, which is not so for a
 * GIMP drawable. */
NfhPixelStore *nfh_copy_to_pixel_store(const NfhImage *image, GError **error);

/* Like nfh_read_file(), with the options' size and fallback. */
NfhPixelStore *nfh_source_read(const char *path, const NfhSourceOptions *options,
                               const NfhExecutor *executor, NfhFileInfo *info, GError **error);

/* If `options` ask for it, sets `strength` to the true slope or else to an estimate. Where the
 * scale is the file's, so is `pixel-aspect`, unless that has been changed from 1. */
bool nfh_source_resolve_strength(const NfhImage *image, const NfhFileInfo *info,
                                 const NfhSourceOptions *options, const NfhExecutor *executor,
                                 NfhSettings *settings, GError **error);

/* Fails if every pixel is transparent or has no data, which would give a blank map. */
bool nfh_source_check_coverage(const NfhImage *image, const NfhSettings *settings, GError **error);
