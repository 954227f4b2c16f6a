#include "io/encoder.h"

bool nfh_encoder_write(const NfhEncoder *encoder, const void *bytes, size_t size, GError **error)
{
  return g_output_stream_write_all(encoder->stream, bytes, size, nullptr, nullptr, error);
}

bool nfh_encoder_write_at(const NfhEncoder *encoder, goffset offset, const void *bytes, size_t size,
                          GError **error)
{
  return g_seekable_seek(G_SEEKABLE(encoder->stream), offset, G_SEEK_SET, nullptr, error) &&
         nfh_encoder_write(encoder, bytes, size, error);
}

bool nfh_encoder_render(const NfhEncoder *encoder, NfhSampleType sample_type, NfhRect area,
                        void *pixels, GError **error)
{
  const NfhPixelSource *source = encoder->source;
  const NfhMemoryImage target =
      nfh_memory_image_make_partial((NfhPixelFormat){sample_type, source->channel_count},
                                    source->width, source->height, area, pixels);
  return nfh_check_status(source->render(&target, source->context), error);
}

static bool render_band(const NfhBand *band, void *context, GError **error)
{
  const NfhEncoder *encoder = context;
  const NfhRect area = {0, band->y, encoder->source->width, band->row_count};
  return nfh_encoder_render(encoder, encoder->format.sample_type, area, band->buffer, error);
}

NfhBandPipeline nfh_encoder_make_pipeline(const NfhEncoder *encoder)
{
  return (NfhBandPipeline){.height = encoder->source->height,
                           .band_height = encoder->band_height,
                           .buffer_size = encoder->band_height * encoder->row_size,
                           .stages = {{.run = render_band, .context = (void *)encoder}},
                           .executor = encoder->options->executor,
                           .report_progress = encoder->options->report_progress,
                           .progress_context = encoder->options->progress_context};
}

bool nfh_encoder_write_bands(const NfhEncoder *encoder, NfhBandFunc write_band, void *context,
                             GError **error)
{
  NfhBandPipeline pipeline = nfh_encoder_make_pipeline(encoder);
  pipeline.stages[1] = (NfhBandStage){write_band, context, .is_serial = true};
  return nfh_band_pipeline_run(&pipeline, error);
}
