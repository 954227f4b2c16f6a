#include "common/dialog.h"

#include "common/pdb-error.h"
#include "common/preview-options.h"
#include "common/scratch.h"

/* With a title bar and a task bar, this fits a screen of 1366 by 768. */
constexpr int DEFAULT_WIDTH = 1000;
constexpr int DEFAULT_HEIGHT = 690;

void nfh_dialog_add_aux_arguments(GimpProcedure *procedure)
{
  nfh_preview_options_add_arguments(procedure);
  gimp_procedure_add_int_aux_argument(procedure, "window-width", nullptr, nullptr, 1, G_MAXINT,
                                      DEFAULT_WIDTH, G_PARAM_READWRITE);
  gimp_procedure_add_int_aux_argument(procedure, "window-height", nullptr, nullptr, 1, G_MAXINT,
                                      DEFAULT_HEIGHT, G_PARAM_READWRITE);

  /* libgimp cannot serialize a drawable, and if it tries, it stores no last values at all. */
  int argument_count;
  GParamSpec **arguments = gimp_procedure_get_arguments(procedure, &argument_count);
  for (int i = 0; i < argument_count; i++)
    if (g_type_is_a(arguments[i]->value_type, GIMP_TYPE_DRAWABLE))
      arguments[i]->flags |= GIMP_PARAM_DONT_SERIALIZE;
}

bool nfh_image_has_last_values(GimpImage *image, GimpProcedureConfig *config)
{
  g_autofree char *name = g_strconcat(G_OBJECT_TYPE_NAME(config), "-last", nullptr);
  g_autoptr(GimpParasite) parasite = gimp_image_get_parasite(image, name);
  return parasite != nullptr;
}

/* The widgets are in a module because loading GTK would be a third of a script's call. */
static gpointer find_symbol(const char *name, GError **error)
{
  g_autofree char *directory = g_path_get_dirname(gimp_get_progname());
  g_autofree char *path = g_build_filename(directory, NFH_DIALOGS_MODULE, nullptr);
  GModule *module = g_module_open(path, 0);
  gpointer symbol = nullptr;
  if (!module || !g_module_symbol(module, name, &symbol))
    nfh_set_error(error, NFH_ERROR_NOT_FOUND, "%s", g_module_error());
  return symbol;
}

#define FIND_FUNCTION(name, error) ((typeof(name) *)find_symbol(#name, error))

GimpPDBStatusType nfh_dialog_run(const NfhCommand *command, GimpProcedure *procedure,
                                 GimpProcedureConfig *config, GimpDrawable **drawables,
                                 GError **error)
{
  auto const run = FIND_FUNCTION(nfh_window_run, error);
  if (!run)
    return GIMP_PDB_EXECUTION_ERROR;
  return run(command, procedure, config, drawables) ? GIMP_PDB_SUCCESS : GIMP_PDB_CANCEL;
}

void nfh_dialog_show_summary(const GPtrArray *items)
{
  g_autoptr(GError) error = nullptr;
  auto const run = FIND_FUNCTION(nfh_summary_window_run, &error);
  if (run)
    run(items);
  else
    gimp_message(error->message);
}

GimpPDBStatusType nfh_dialog_run_viewer(const NfhCommand *command, GimpProcedureConfig *config,
                                        GimpImage *image, GError **error)
{
  auto const run = FIND_FUNCTION(nfh_viewer_window_run, error);
  if (run)
    run(command, config, image);
  return run ? GIMP_PDB_SUCCESS : GIMP_PDB_EXECUTION_ERROR;
}
