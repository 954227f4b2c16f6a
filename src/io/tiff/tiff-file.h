/* What the parts of the TIFF module share. */
#pragma once

#include "io/decoder.h"
#include "io/encoder.h"

#include <tiffio.h>

/* Set `decoder` or `encoder`, and zero the rest. Each thread needs its own stream. */
typedef struct {
  const NfhDecoder *decoder;
  const NfhEncoder *encoder;
  TIFF *tiff;
  toff_t position, size;
  bool is_truncated; /* the last read was short */
  GError *error;     /* the first one */
} NfhTiffStream;

bool nfh_tiff_stream_open(NfhTiffStream *stream, const char *mode, GError **error);
void nfh_tiff_stream_clear(NfhTiffStream *stream);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NfhTiffStream, nfh_tiff_stream_clear)

/* Fails if a call of libtiff was not successful, or if it has reported an error. */
bool nfh_tiff_stream_check(NfhTiffStream *stream, bool is_successful, GError **error);

typedef struct {
  NfhDecoder *decoder;
  TIFF *tiff;
  uint16_t bit_count, sample_format, sample_count, photometric, orientation, planar_config;
  uint32_t width, height;
  uint32_t tile_width, tile_height; /* or those of a strip */
  tmsize_t tile_size;               /* the bytes that one read decodes */
  int color_count;                  /* 1 or 3; if there is alpha, it is the next sample */
  bool has_alpha, is_premultiplied;
  bool is_ycbcr_jpeg;     /* libtiff converts it to RGB on request */
  NfhPackedFormat packed; /* has a palette if the image is indexed */
  double meters_per_step; /* the elevation between raw sample values that differ by 1 */
  double no_data;         /* NaN if none is declared */
  double white;           /* the raw value of white and of opaque */
  bool is_elevation;      /* color samples keep their raw values, and are not divided by `white` */
  double max_sample;      /* of the raw color samples that have been converted */
} NfhTiffDecoder;

/* Sets the fields from the tags of `tiff`, or fails if they describe an unsupported variant. */
bool nfh_tiff_read_directory(NfhTiffDecoder *context);
