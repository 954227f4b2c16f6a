/* What the encoders of all formats share. */
#pragma once

#include "io/band-pipeline.h"
#include "io/codec-module.h"
#include "io/error.h"
#include "io/write.h"

typedef struct {
  GOutputStream *stream;
  const NfhPixelSource *source;
  const NfhWriteOptions *options;
  NfhPixelFormat format; /* the file's sample type, and the source's channels */
  ptrdiff_t row_size;    /* in `format` */
  int band_height;
  char marker[NFH_MARKER_SIZE]; /* may be empty */
} NfhEncoder;

bool nfh_encode_dds(const NfhEncoder *encoder, GError **error);
NFH_CODEC_EXPORT bool nfh_encode_exr(const NfhEncoder *encoder, GError **error);
bool nfh_encode_png(const NfhEncoder *encoder, GError **error);
bool nfh_encode_tga(const NfhEncoder *encoder, GError **error);
NFH_CODEC_EXPORT bool nfh_encode_tiff(const NfhEncoder *encoder, GError **error);

bool nfh_encoder_write(const NfhEncoder *encoder, const void *bytes, size_t size, GError **error);
bool nfh_encoder_write_at(const NfhEncoder *encoder, goffset offset, const void *bytes, size_t size,
                          GError **error);

/* Renders `area` into `pixels`, whose rows are packed. */
bool nfh_encoder_render(const NfhEncoder *encoder, NfhSampleType sample_type, NfhRect area,
                        void *pixels, GError **error);

/* A pipeline over the image, whose first stage renders a band into the start of its buffer, in
 * encoder->format. */
NfhBandPipeline nfh_encoder_make_pipeline(const NfhEncoder *encoder);

/* Runs that pipeline with `write_band` as its serial second stage. */
bool nfh_encoder_write_bands(const NfhEncoder *encoder, NfhBandFunc write_band, void *context,
                             GError **error);
