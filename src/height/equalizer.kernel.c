#include "height/equalizer.h"

#include "simd/vector.h"

static void mix_bands(const NfhEqualizer *equalizer, const NfhPlane *heights,
                      const NfhPlane *const blurs[NFH_BAND_COUNT], const NfhPlane *destination)
{
  const NfhRect rect = destination->rect;
  const NfhBands bands = equalizer->bands;
  const float offset = equalizer->mid_level * (1 - bands.gains[2]);

  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const float *height_row = nfh_plane_get_pointer(heights, rect.x, y);
    float *row = nfh_plane_get_pointer(destination, rect.x, y);
    const float *rows[NFH_BAND_COUNT];
    for (int i = 0; i < NFH_BAND_COUNT; i++)
      rows[i] = nfh_plane_get_pointer(blurs[i], rect.x, y);

    for (int x = 0; x < rect.width; x += NFH_LANES) {
      const NfhVecF32 height = nfh_vec_load(height_row + x);
      const NfhVecF32 fine = nfh_vec_load(rows[0] + x);
      const NfhVecF32 medium = nfh_vec_load(rows[1] + x);
      const NfhVecF32 large = nfh_vec_load(rows[2] + x);
      const NfhVecF32 sum = (fine - medium) * bands.gains[0] + (medium - large) * bands.gains[1] +
                            (large * bands.gains[2] + offset);
      nfh_vec_store_partial(row + x, nfh_vec_select(nfh_vec_is_not_nan(height), sum, height),
                            rect.width - x);
    }
  }
}

const NfhEqualizerKernels NFH_KERNELS(nfh_equalizer_kernels) = {mix_bands};
