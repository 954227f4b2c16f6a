#include "procedures/last-export.h"

#include "common/dialog.h"
#include "common/material-config.h"
#include "common/raw-values.h"
#include "procedures/arguments.h"

/* The image's reference to a color layer in another image, whose `color-tattoo` is the second. */
#define COLOR_PARASITE "nfh-export-color"
constexpr guint FOREIGN_TATTOO = G_MAXINT;

void nfh_last_export_add_aux_arguments(GimpProcedure *procedure)
{
  gimp_procedure_add_uint_aux_argument(procedure, "source-tattoo", nullptr, nullptr, 0, G_MAXINT, 0,
                                       G_PARAM_READWRITE);
  gimp_procedure_add_uint_aux_argument(procedure, "color-tattoo", nullptr, nullptr, 0, G_MAXINT, 0,
                                       G_PARAM_READWRITE);
}

static GimpDrawable *find_by_tattoo(GimpImage *image, guint tattoo)
{
  GimpLayer *layer = tattoo ? gimp_image_get_layer_by_tattoo(image, tattoo) : nullptr;
  return layer || !tattoo ? GIMP_DRAWABLE(layer)
                          : GIMP_DRAWABLE(gimp_image_get_channel_by_tattoo(image, tattoo));
}

void nfh_last_export_store_layers(GimpProcedureConfig *config, GimpImage *image,
                                  GimpDrawable *source)
{
  GimpItem *color = GIMP_ITEM(nfh_arguments_get_drawable(config, "color"));
  const guint color_tattoo = !color                                ? 0
                             : gimp_item_get_image(color) == image ? gimp_item_get_tattoo(color)
                                                                   : FOREIGN_TATTOO;
  g_object_set(config, "source-tattoo", gimp_item_get_tattoo(GIMP_ITEM(source)), "color-tattoo",
               color_tattoo, nullptr);
  g_autoptr(GimpParasite) parasite =
      nfh_parasite_new_for_drawable(COLOR_PARASITE, GIMP_DRAWABLE(color));
  gimp_image_attach_parasite(image, parasite);
}

bool nfh_last_export_restore_color(GimpProcedureConfig *config, GimpImage *image)
{
  guint tattoo;
  g_object_get(config, "color-tattoo", &tattoo, nullptr);
  g_autoptr(GimpParasite) parasite = gimp_image_get_parasite(image, COLOR_PARASITE);
  GimpDrawable *color = tattoo != FOREIGN_TATTOO ? find_by_tattoo(image, tattoo)
                                                 : nfh_parasite_get_drawable(parasite);
  g_object_set(config, "color", color, nullptr);
  return color || !tattoo || !(nfh_material_get_maps(config) >> NFH_MATERIAL_MAP_COLOR & 1);
}

GimpDrawable *nfh_last_export_find_source(GimpProcedureConfig *config, GimpImage *image)
{
  guint tattoo;
  g_object_get(config, "source-tattoo", &tattoo, nullptr);
  GimpDrawable *source = find_by_tattoo(image, tattoo);
  g_auto(NfhMaterialConfig) material = {};
  if (!source || !nfh_image_has_last_values(image, config) ||
      !nfh_last_export_restore_color(config, image) ||
      !nfh_material_config_init(&material, config, source, nullptr) ||
      !g_file_test(material.output_directory, G_FILE_TEST_IS_DIR))
    return nullptr;
  g_autoptr(GPtrArray) files = nfh_material_list_files(&material.options, nullptr);
  for (guint index = 0; files && index < files->len; index++)
    if (((NfhMaterialFile *)files->pdata[index])->is_foreign)
      return nullptr;
  return source;
}
