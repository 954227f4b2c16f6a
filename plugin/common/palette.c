#include "common/palette.h"

#include "common/raw-values.h"
#include "io/read.h"

#define RGB_FORMAT_NAME "R'G'B' u8"

bool nfh_palette_is_converted(GimpImage *image)
{
  if (gimp_image_get_base_type(image) != GIMP_INDEXED)
    return false;
  g_autoptr(GimpColorProfile) profile = gimp_image_get_color_profile(image);
  return profile != nullptr;
}

/* Empty unless the image was imported from a PNG file with a palette. */
static NfhPalette read_file_palette(GimpImage *image)
{
  NfhPalette palette = {};
  g_autoptr(GFile) file = gimp_image_get_imported_file(image);
  const char *path = file ? g_file_peek_path(file) : nullptr;
  if (path)
    nfh_probe_file(path, &(NfhReadOptions){.palette = &palette}, &(NfhFileInfo){}, nullptr);
  return palette;
}

/* babl's conversions may round differently in two processes. */
static bool is_within_one_level(const uint8_t a[3], const uint8_t b[3])
{
  return abs(a[0] - b[0]) <= 1 && abs(a[1] - b[1]) <= 1 && abs(a[2] - b[2]) <= 1;
}

bool nfh_palette_restore_raw_values(GimpImage *scratch, GimpImage *original)
{
  if (!nfh_palette_is_converted(scratch))
    return true;
  gegl_init(nullptr, nullptr);
  g_autoptr(GimpColorProfile) profile = gimp_image_get_color_profile(scratch);
  const Babl *raw_format = babl_format(RGB_FORMAT_NAME);
  const Babl *stored_format = babl_format_with_space(
      RGB_FORMAT_NAME, gimp_color_profile_get_space(
                           profile, GIMP_COLOR_RENDERING_INTENT_RELATIVE_COLORIMETRIC, nullptr));

  int color_count = 0;
  g_autofree uint8_t *colors = gimp_palette_get_colormap(gimp_image_get_palette(original),
                                                         raw_format, &color_count, nullptr);
  const NfhPalette file_palette = read_file_palette(original);
  const Babl *conversion = babl_fish(raw_format, stored_format);
  for (ptrdiff_t index = 0; index < MIN(color_count, file_palette.color_count); index++) {
    uint8_t *color = colors + 3 * index, stored[3], stored_from_file[3];
    babl_process(conversion, color, stored, 1);
    babl_process(conversion, file_palette.colors[index], stored_from_file, 1);
    if (is_within_one_level(stored, stored_from_file))
      memcpy(color, file_palette.colors[index], 3);
  }

  /* Assigning a profile also binds the copied layers to this image's palette. Its message would
   * stay in the status bar. */
  return nfh_profile_discard(scratch) && gimp_progress_end() &&
         gimp_palette_set_colormap(gimp_image_get_palette(scratch), raw_format, colors,
                                   3 * (gsize)color_count) &&
         gimp_image_convert_rgb(scratch);
}
