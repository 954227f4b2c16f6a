#include "common/raw-values.h"

static constexpr char TAG_PARASITE[] = "nfh-raw-values";

/* A GimpPrecision is a multiple of this for the depth, plus an offset for the encoding. */
static constexpr int DEPTH_STEP = 100;
static constexpr unsigned ENCODING_OFFSETS[] = {
    [NFH_ENCODING_LINEAR] = GIMP_PRECISION_U8_LINEAR % DEPTH_STEP,
    [NFH_ENCODING_NON_LINEAR] = GIMP_PRECISION_U8_NON_LINEAR % DEPTH_STEP,
    [NFH_ENCODING_PERCEPTUAL] = GIMP_PRECISION_U8_PERCEPTUAL % DEPTH_STEP,
};
static_assert(GIMP_PRECISION_DOUBLE_NON_LINEAR % DEPTH_STEP ==
              GIMP_PRECISION_U8_NON_LINEAR % DEPTH_STEP);

GimpPrecision nfh_precision_replace_encoding(GimpPrecision precision, NfhEncoding encoding)
{
  return precision - precision % DEPTH_STEP + ENCODING_OFFSETS[encoding];
}

NfhEncoding nfh_precision_get_encoding(GimpPrecision precision)
{
  NfhEncoding encoding = 0;
  while (encoding < G_N_ELEMENTS(ENCODING_OFFSETS) - 1 &&
         ENCODING_OFFSETS[encoding] != precision % DEPTH_STEP)
    encoding++;
  return encoding;
}

GimpPrecision nfh_precision_make_non_linear(GimpPrecision precision)
{
  return nfh_precision_get_encoding(precision) == NFH_ENCODING_LINEAR
             ? nfh_precision_replace_encoding(precision, NFH_ENCODING_NON_LINEAR)
             : precision;
}

/* The PDB rejects a null profile, but assigning the built-in profile has the same effect. */
gboolean nfh_profile_discard(GimpImage *image)
{
  g_autoptr(GimpColorProfile) custom = gimp_image_get_color_profile(image);
  if (!custom)
    return TRUE;

  const gboolean is_linear =
      nfh_precision_get_encoding(gimp_image_get_precision(image)) == NFH_ENCODING_LINEAR;
  g_autoptr(GimpColorProfile) builtin =
      gimp_image_get_base_type(image) == GIMP_GRAY
          ? (is_linear ? gimp_color_profile_new_d65_gray_linear()
                       : gimp_color_profile_new_d65_gray_srgb_trc())
          : (is_linear ? gimp_color_profile_new_rgb_srgb_linear()
                       : gimp_color_profile_new_rgb_srgb());
  return gimp_image_set_color_profile(image, builtin);
}

static gboolean attach_text(GimpImage *image, const char *name, const char *text)
{
  g_autoptr(GimpParasite) parasite = gimp_parasite_new(
      name, GIMP_PARASITE_PERSISTENT | GIMP_PARASITE_UNDOABLE, strlen(text) + 1, text);
  return gimp_image_attach_parasite(image, parasite);
}

gboolean nfh_image_is_tagged(GimpImage *image)
{
  g_autoptr(GimpParasite) parasite = gimp_image_get_parasite(image, TAG_PARASITE);
  return parasite != nullptr;
}

static gboolean copy_parasite(GimpImage *destination, GimpImage *source, const char *name)
{
  g_autoptr(GimpParasite) parasite = source ? gimp_image_get_parasite(source, name) : nullptr;
  return parasite ? gimp_image_attach_parasite(destination, parasite)
                  : gimp_image_detach_parasite(destination, name);
}

/* GIMP keeps a profile as a parasite. Assigning it instead would show "Assigning color profile" in
 * the status bar until the plug-in exits. */
gboolean nfh_image_match_encoding(GimpImage *scratch, GimpImage *original)
{
  return copy_parasite(scratch, original, "icc-profile") &&
         copy_parasite(scratch, original, TAG_PARASITE);
}

/* An exporter starts from the image's last values, in which a later option overrides an earlier
 * one. */
static gboolean set_export_options(GimpImage *image, const char *format, const char *options)
{
  g_autofree char *name = g_strdup_printf("GimpProcedureConfigRun-file-%s-export-last", format);
  g_autoptr(GimpParasite) parasite = gimp_image_get_parasite(image, name);
  guint32 size = 0;
  const char *data = parasite ? gimp_parasite_get_data(parasite, &size) : "";
  g_autofree char *last_values = g_strndup(data ? data : "", size);
  g_autofree char *text = g_strconcat(last_values, "\n", options, nullptr);
  return g_str_has_suffix(last_values, options) || attach_text(image, name, text);
}

gboolean nfh_image_tag(GimpImage *image, GimpLayer *result)
{
  /* By default PNG zeroes transparent pixels, TIFF's first page is the bottom layer, and DDS stores
   * a group without its filters. A TIFF profile matters only after a change to linear encoding. */
  return (nfh_image_is_tagged(image) || attach_text(image, TAG_PARASITE, "")) &&
         set_export_options(image, "png", "(save-transparent yes)") &&
         set_export_options(image, "tiff", "(save-layers no) (include-color-profile no)") &&
         (!gimp_item_is_group(GIMP_ITEM(result)) ||
          set_export_options(image, "dds", "(save-type \"canvas\")"));
}

NfhEncoding nfh_drawable_get_data_encoding(GimpDrawable *drawable)
{
  GimpImage *image = gimp_item_get_image(GIMP_ITEM(drawable));
  if (!gimp_item_is_layer(GIMP_ITEM(drawable)))
    return nfh_get_babl_encoding(gimp_drawable_get_format(drawable));
  const NfhEncoding encoding = nfh_precision_get_encoding(gimp_image_get_precision(image));
  return encoding == NFH_ENCODING_LINEAR && nfh_image_is_tagged(image) ? NFH_ENCODING_NON_LINEAR
                                                                       : encoding;
}

unsigned nfh_image_activate_components(GimpImage *image)
{
  const GimpImageBaseType type = gimp_image_get_base_type(image);
  const unsigned color_components =
      type == GIMP_RGB ? 1U << GIMP_CHANNEL_RED | 1U << GIMP_CHANNEL_GREEN | 1U << GIMP_CHANNEL_BLUE
                       : 1U << (type == GIMP_GRAY ? GIMP_CHANNEL_GRAY : GIMP_CHANNEL_INDEXED);
  unsigned inactive_components = 0;
  for (GimpChannelType channel = GIMP_CHANNEL_RED; channel <= GIMP_CHANNEL_ALPHA; channel++)
    if ((color_components | 1U << GIMP_CHANNEL_ALPHA) & 1U << channel &&
        !gimp_image_get_component_active(image, channel)) {
      /* GIMP 3.0 rejects alpha unless the image is RGB, and then reports it as inactive. */
      if (gimp_image_set_component_active(image, channel, TRUE))
        inactive_components |= 1U << channel;
    }
  return inactive_components;
}
