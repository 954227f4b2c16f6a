/* GIMP's OpenEXR exporter linearizes and premultiplies, which changes a map. This one takes over
 * the extension, writes a tagged image's raw values, and passes any other image to GIMP's. */
#include "common/drawable-source.h"
#include "common/raw-values.h"
#include "io/error.h"
#include "io/staged-file.h"
#include "io/write.h"
#include "procedures/procedure.h"

#include <glib/gi18n-lib.h>

static GimpValueArray *run_gimp_exporter(GimpProcedure *procedure, GimpRunMode run_mode,
                                         GimpImage *image, GFile *file)
{
  GimpProcedure *exporter = gimp_pdb_lookup_procedure(gimp_get_pdb(), "file-exr-export");
  GError *error = nullptr;
  if (!exporter) {
    nfh_set_error(&error, NFH_ERROR_NOT_FOUND, _("GIMP has no procedure %s."), "file-exr-export");
    return gimp_procedure_new_return_values(procedure, GIMP_PDB_EXECUTION_ERROR, error);
  }
  return gimp_procedure_run(exporter, "run-mode", run_mode, "image", image, "file", file, nullptr);
}

/* GIMP passes a local file, and uploads it afterwards if the destination is remote. */
static gboolean write_layer(GimpLayer *layer, GFile *file, GError **error)
{
  g_auto(NfhDrawableSource) drawable;
  nfh_source_open_stored(&drawable, GIMP_DRAWABLE(layer));
  const NfhPixelSource source = nfh_pixel_source_from_image(&drawable.pixels.image);
  const NfhSampleType type = drawable.pixels.image.format.sample_type;
  const NfhWriteOptions options = {.format = NFH_OUTPUT_FORMAT_EXR,
                                   .bits =
                                       type == NFH_SAMPLE_U8 || type == NFH_SAMPLE_HALF ? 16 : 32,
                                   .executor = &nfh_gegl_executor};

  g_autoptr(NfhStagedFile) staged = nfh_staged_file_new(g_file_peek_path(file), true, error);
  return staged && nfh_write_image(nfh_staged_file_get_stream(staged), &source, &options, error) &&
         nfh_commit_staged_files(&staged, 1, error);
}

static GimpValueArray *export_image(GimpProcedure *procedure, GimpRunMode run_mode,
                                    GimpImage *image, GFile *file, GimpExportOptions *options,
                                    GimpMetadata *metadata, GimpProcedureConfig *config,
                                    gpointer data)
{
  if (!nfh_image_is_tagged(image))
    return run_gimp_exporter(procedure, run_mode, image, file);

  nfh_procedure_begin(procedure, GIMP_RUN_NONINTERACTIVE);
  const GimpExportReturn copy = gimp_export_options_get_image(options, &image);
  g_autofree GimpLayer **layers = gimp_image_get_layers(image);
  GError *error = nullptr;
  const gboolean succeeded = write_layer(layers[0], file, &error);
  if (copy == GIMP_EXPORT_EXPORT)
    gimp_image_delete(image);
  return gimp_procedure_new_return_values(
      procedure, succeeded ? GIMP_PDB_SUCCESS : GIMP_PDB_EXECUTION_ERROR, error);
}

GimpProcedure *nfh_export_exr_procedure_new(GimpPlugIn *plug_in)
{
  GimpProcedure *procedure =
      gimp_export_procedure_new(plug_in, NFH_EXPORT_EXR_NAME, GIMP_PDB_PROC_TYPE_PLUGIN, FALSE,
                                export_image, nullptr, nullptr);
  gimp_procedure_set_image_types(procedure, "*");
  gimp_procedure_set_menu_label(procedure, _("OpenEXR image (keeps the values of a normal map)"));
  gimp_procedure_set_documentation(
      procedure, _("Export OpenEXR without converting a map's values"),
      _("An image in which this plug-in has not made a map is passed to file-exr-export."),
      nullptr);
  gimp_file_procedure_set_format_name(GIMP_FILE_PROCEDURE(procedure), "OpenEXR");
  gimp_file_procedure_set_mime_types(GIMP_FILE_PROCEDURE(procedure), "image/x-exr");
  gimp_file_procedure_set_extensions(GIMP_FILE_PROCEDURE(procedure), "exr");
  gimp_file_procedure_set_priority(GIMP_FILE_PROCEDURE(procedure), -1);
  gimp_export_procedure_set_capabilities(GIMP_EXPORT_PROCEDURE(procedure),
                                         GIMP_EXPORT_CAN_HANDLE_RGB | GIMP_EXPORT_CAN_HANDLE_GRAY |
                                             GIMP_EXPORT_CAN_HANDLE_ALPHA,
                                         nullptr, nullptr, nullptr);
  return procedure;
}
