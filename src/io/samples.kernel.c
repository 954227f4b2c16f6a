#include "io/samples.h"

#include "simd/pixels.h"

static void convert_samples(NfhSampleType source_type, const void *source,
                            NfhSampleType destination_type, void *destination,
                            ptrdiff_t sample_count)
{
  const ptrdiff_t source_size = nfh_sample_type_get_size(source_type);
  const ptrdiff_t destination_size = nfh_sample_type_get_size(destination_type);
  if (source_type == destination_type) {
    memcpy(destination, source, sample_count * source_size);
    return;
  }
  const float max_value = (float)nfh_sample_type_get_max_value(source_type);
  for (ptrdiff_t i = 0; i < sample_count; i += NFH_LANES) {
    NfhVecRgba values =
        nfh_load_pixels((NfhPixelFormat){source_type, 1}, (const uint8_t *)source + i * source_size,
                        sample_count - i);
    values.r /= max_value;
    if (nfh_sample_type_is_integer(destination_type))
      values.r = nfh_vec_saturate(values.r);
    nfh_store_pixels((NfhPixelFormat){destination_type, 1},
                     (uint8_t *)destination + i * destination_size, values, sample_count - i);
  }
}

static void swap_bytes(uint8_t *samples, ptrdiff_t sample_count)
{
  for (ptrdiff_t i = 0; i < 2 * sample_count; i += 2) {
    const uint8_t first = samples[i];
    samples[i] = samples[i + 1];
    samples[i + 1] = first;
  }
}

NFH_INLINE void pack_pixels(NfhPixelFormat format, const float *const rows[4], uint8_t *pixels,
                            int width)
{
  for (int x = 0; x < width; x += NFH_LANES) {
    NfhVecF32 v[4] = {};
#pragma GCC unroll 4
    for (int i = 0; i < format.channel_count; i++) {
      v[i] = nfh_vec_load(rows[i] + x);
      v[i] = nfh_sample_type_is_integer(format.sample_type) ? nfh_vec_saturate(v[i]) : v[i];
    }
    nfh_store_pixels(format, pixels + x * nfh_format_get_pixel_size(format),
                     (NfhVecRgba){v[0], v[1], v[2], v[format.channel_count - 1]}, width - x);
  }
}

static void pack_row(const float *const rows[4], NfhPixelFormat format, uint8_t *pixels, int width)
{
  NFH_WITH_FORMAT(format, pack_pixels, rows, pixels, width)
}

const NfhSampleKernels NFH_KERNELS(nfh_sample_kernels) = {convert_samples, swap_bytes, pack_row};
