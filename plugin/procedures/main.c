/* The executable that GIMP starts: it lists the procedures and creates the requested one. */
#include "procedures/procedure.h"

/* The commands that apply a tool to drawables. */
static const NfhCommand *const commands[] = {
    &nfh_command_normal_from_height, &nfh_command_adjust,    &nfh_command_combine,
    &nfh_command_height_from_normal, &nfh_command_occlusion, &nfh_command_normal_from_photos,
};

static const struct {
  const char *name;
  GimpProcedure *(*create)(GimpPlugIn *plug_in);
} other_procedures[] = {
    {NFH_CONVERT_FILES_NAME, nfh_convert_files_procedure_new},
    {NFH_VIEW_PROCEDURE_NAME, nfh_view_procedure_new},
    {NFH_EXPORT_EXR_NAME, nfh_export_exr_procedure_new},
    {NFH_EXPORT_MATERIAL_NAME, nfh_export_material_procedure_new},
    {NFH_EXPORT_AGAIN_NAME, nfh_export_again_procedure_new},
};

G_DECLARE_FINAL_TYPE(NfhPlugIn, nfh_plug_in, NFH, PLUG_IN, GimpPlugIn)

struct _NfhPlugIn {
  GimpPlugIn parent;
};

G_DEFINE_FINAL_TYPE(NfhPlugIn, nfh_plug_in, GIMP_TYPE_PLUG_IN)

static GList *query_procedures(GimpPlugIn *plug_in)
{
  GList *names = nullptr;
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
    names = g_list_append(names, g_strdup(commands[i]->name));
  for (gsize i = 0; i < G_N_ELEMENTS(other_procedures); i++)
    names = g_list_append(names, g_strdup(other_procedures[i].name));
  return names;
}

static GimpProcedure *create_procedure(GimpPlugIn *plug_in, const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
    if (g_str_equal(name, commands[i]->name))
      return nfh_procedure_new(plug_in, commands[i]);
  for (gsize i = 0; i < G_N_ELEMENTS(other_procedures); i++)
    if (g_str_equal(name, other_procedures[i].name))
      return other_procedures[i].create(plug_in);
  return nullptr;
}

static void nfh_plug_in_class_init(NfhPlugInClass *klass)
{
  GIMP_PLUG_IN_CLASS(klass)->query_procedures = query_procedures;
  GIMP_PLUG_IN_CLASS(klass)->create_procedure = create_procedure;
}

static void nfh_plug_in_init(NfhPlugIn *self)
{
}

GIMP_MAIN(nfh_plug_in_get_type())
