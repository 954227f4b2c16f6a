#include "common/pixel-scale.h"

#include "common/raw-values.h"
#include "gegl/config.h"
#include "io/geodesy.h"

/* `parasites` keeps the values alive. */
static NfhTagArray get_tag(GimpImage *image, const char *name, size_t value_size,
                           GPtrArray *parasites)
{
  g_autofree char *parasite_name = g_strconcat("Gimp_GeoTIFF_", name, nullptr);
  GimpParasite *parasite = gimp_image_get_parasite(image, parasite_name);
  if (!parasite)
    return (NfhTagArray){};
  g_ptr_array_add(parasites, parasite);
  guint32 size;
  const void *values = gimp_parasite_get_data(parasite, &size);
  return (NfhTagArray){values, size / value_size};
}

/* GIMP's TIFF loader keeps the GeoTIFF tags, and XCF files store them. */
static NfhFileInfo read_geotiff_parasites(GimpImage *image)
{
  g_autoptr(GPtrArray) parasites =
      g_ptr_array_new_with_free_func((GDestroyNotify)gimp_parasite_free);
  const NfhGeoTiffTags tags = {get_tag(image, "ModelPixelScale", sizeof(double), parasites),
                               get_tag(image, "ModelTiePoint", sizeof(double), parasites),
                               get_tag(image, "ModelTransformation", sizeof(double), parasites),
                               get_tag(image, "KeyDirectory", sizeof(uint16_t), parasites)};
  NfhFileInfo info = {.width = gimp_image_get_width(image), .height = gimp_image_get_height(image)};
  nfh_set_scale_from_geotiff(&info, &tags);
  return info.meters_per_pixel > 0 && gimp_image_get_precision(image) >= GIMP_PRECISION_U16_LINEAR
             ? info
             : (NfhFileInfo){};
}

NfhFileInfo nfh_probe_imported_file(GimpImage *image)
{
  g_autoptr(GFile) file = gimp_image_get_imported_file(image);
  const char *path = file ? g_file_peek_path(file) : nullptr;
  NfhFileInfo info;
  if (!path || !nfh_probe_file(path, nullptr, &info, nullptr))
    info = read_geotiff_parasites(image);
  if (info.width != gimp_image_get_width(image) || info.height != gimp_image_get_height(image))
    return (NfhFileInfo){};

  /* A unit of at most a meter is that of one integer step, but GIMP normalizes integers to 1. */
  const GimpPrecision precision = nfh_precision_make_non_linear(gimp_image_get_precision(image));
  if (info.meters_per_unit <= 1)
    info.meters_per_unit *= precision == GIMP_PRECISION_U16_NON_LINEAR   ? G_MAXUINT16
                            : precision == GIMP_PRECISION_U32_NON_LINEAR ? G_MAXUINT32
                                                                         : 1;
  return info;
}

void nfh_config_set_pixel_aspect(gpointer config, const NfhFileInfo *info)
{
  const NfhSetting *setting = nfh_get_setting(NFH_SETTING_PIXEL_ASPECT);
  NfhSettings settings = nfh_config_get_settings(config);
  settings.pixel_aspect =
      info->pixel_aspect > 0 ? CLAMP(info->pixel_aspect, setting->min, setting->max) : 1;
  nfh_config_set_settings(config, &settings);
}
