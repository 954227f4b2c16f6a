#include "cli/arguments.h"
#include "cli/terminal.h"
#include "export/file-job.h"
#include "export/material.h"
#include "io/error.h"
#include "io/staged-file.h"
#include "io/thread-pool.h"
#include "tools/registry.h"

#include <glib/gi18n-lib.h>

static const char *get_output_path(const NfhArguments *arguments)
{
  return arguments->operands[arguments->operand_count - 1];
}

static NfhExitStatus prefix_error_with_path(const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);
  g_prefix_error(error, "%s: ", name);
  return NFH_EXIT_FAILURE;
}

static void print_path(const char *path, const char *suffix)
{
  g_autofree char *name = g_filename_display_name(path);
  nfh_print_line("%s%s", name, suffix);
}

/* Sets the format from the extension of the output. */
static bool find_format(const NfhArguments *arguments, NfhOutputOptions *output, GError **error)
{
  g_autofree char *name = g_filename_display_name(get_output_path(arguments));
  if (!nfh_find_output_format(get_output_path(arguments), &output->format))
    return nfh_set_error(error, NFH_ERROR_INVALID_ARGUMENT,
                         _("The output is \"%s\", but its extension must be one of: %s."), name,
                         "png, tga, tif, tiff, exr, dds");
  const char *format = nfh_arguments_get_text(arguments, "format", nullptr);
  return !format || arguments->format == output->format ||
         nfh_set_error(error, NFH_ERROR_INVALID_ARGUMENT,
                       _("format is \"%s\", but the output is \"%s\"."), format, name);
}

/* Prints the plan of a dry run, or the strengths that were estimated. */
static void print_items(const GPtrArray *items, const NfhSourceOptions *source)
{
  for (guint i = 0; i < items->len; i++) {
    const NfhConversionItem *item = items->pdata[i];
    if (item->state == NFH_ITEM_PENDING) {
      g_autofree char *output = g_filename_display_name(item->output_path);
      nfh_print_line("%s -> %s", item->name, output);
    } else if (item->state == NFH_ITEM_CONVERTED &&
               (source->auto_strength || source->meters_per_pixel > 0)) {
      nfh_print_line("%s: strength %.4g", item->name, item->strength);
    }
  }
}

static bool needs_gimp(const GPtrArray *items)
{
  for (guint i = 0; i < items->len; i++) {
    const NfhConversionItem *item = items->pdata[i];
    if (item->state == NFH_ITEM_PENDING && item->needs_fallback)
      return true;
  }
  return false;
}

static NfhExitStatus run_normal(const NfhArguments *arguments, const NfhRunOptions *run,
                                GError **error)
{
  const char *output = get_output_path(arguments);
  NfhConversionOptions options = {
      .source_path = arguments->operands[0],
      .output_directory = output,
      .pattern = nfh_arguments_get_text(arguments, "pattern", "*"),
      .output_name = nfh_arguments_get_text(arguments, "output-name", NFH_DEFAULT_OUTPUT_NAME),
      .recursive = arguments->recursive,
      .output = nfh_arguments_get_output_options(arguments),
      .source = nfh_arguments_get_source_options(arguments),
      .settings = arguments->settings};
  if (!g_file_test(options.source_path, G_FILE_TEST_IS_DIR) &&
      !g_file_test(output, G_FILE_TEST_IS_DIR) && !G_IS_DIR_SEPARATOR(output[strlen(output) - 1])) {
    options.output_path = output;
    if (!find_format(arguments, &options.output, error))
      return NFH_EXIT_USAGE;
  }
  g_autoptr(GPtrArray) items = nfh_conversion_list_items(&options, run->cancellable, error);
  if (!items)
    return NFH_EXIT_FAILURE;

  if (!arguments->dry_run) {
    const char *script = nfh_arguments_get_text(arguments, "gimp-script", nullptr);
    if (script && needs_gimp(items))
      return nfh_write_gimp_script(script, &options, error) ? NFH_EXIT_NEEDS_GIMP
                                                            : NFH_EXIT_FAILURE;
    nfh_conversion_run(&options, items, run);
  }
  if (!g_cancellable_is_cancelled(run->cancellable))
    print_items(items, &options.source);
  g_autofree char *summary = nfh_conversion_summarize(items);
  if (nfh_conversion_count_items(items, NFH_ITEM_FAILED) > 0) {
    nfh_set_error(error, NFH_ERROR_INVALID_SOURCE, "%s", summary);
    return NFH_EXIT_FAILURE;
  }
  nfh_print_line("%s", summary);
  return NFH_EXIT_SUCCESS;
}

static NfhExitStatus run_tool(const NfhArguments *arguments, const NfhRunOptions *run,
                              GError **error)
{
  NfhFileJob job = {.tool = arguments->subcommand->tool,
                    .settings = arguments->settings,
                    .input_paths = (const char *const *)arguments->operands,
                    .input_count = arguments->operand_count - 1,
                    .output_path = get_output_path(arguments),
                    .source = nfh_arguments_get_source_options(arguments),
                    .output = nfh_arguments_get_output_options(arguments)};
  if (!find_format(arguments, &job.output, error) || !nfh_file_job_validate(&job, error))
    return NFH_EXIT_FAILURE;

  double strength = 0;
  if (!arguments->dry_run) {
    g_autofree char *directory = g_path_get_dirname(job.output_path);
    nfh_recover_directory(directory);
    g_autoptr(NfhThreadPool) pool = nfh_thread_pool_new(run->thread_count, run->cancellable);
    NfhProgress progress = nfh_progress_make(run, 1);
    if (!nfh_file_job_run(&job, nfh_thread_pool_get_executor(pool),
                          &(NfhProgressStep){&progress, 1, 0}, &strength, error))
      return job.input_count > 1 ? NFH_EXIT_FAILURE
                                 : prefix_error_with_path(job.input_paths[0], error);
  }
  const bool has_strength = job.tool->id == NFH_TOOL_HEIGHT_FROM_NORMAL ||
                            job.source.auto_strength || job.source.meters_per_pixel > 0;
  g_autofree char *suffix = g_strdup_printf(": strength %.4g", strength);
  print_path(job.output_path, has_strength && !arguments->dry_run ? suffix : "");
  return NFH_EXIT_SUCCESS;
}

static bool is_linear_format(const char *path)
{
  const char *extension = strrchr(path, '.');
  return extension &&
         (g_ascii_strcasecmp(extension, ".exr") == 0 || g_ascii_strcasecmp(extension, ".hdr") == 0);
}

static NfhExitStatus export_material(const NfhArguments *arguments,
                                     const NfhMaterialOptions *options, const NfhRunOptions *run,
                                     double *height_range, GError **error)
{
  const char *input = arguments->operands[0];
  const char *color_path = nfh_arguments_get_text(arguments, "color", nullptr);
  const NfhSourceOptions source_options = nfh_arguments_get_source_options(arguments);
  g_autoptr(NfhThreadPool) pool = nfh_thread_pool_new(run->thread_count, run->cancellable);
  const NfhExecutor *executor = nfh_thread_pool_get_executor(pool);

  NfhFileInfo info;
  g_autoptr(NfhPixelStore) color =
      color_path ? nfh_source_read(color_path, &source_options, executor, &info, error) : nullptr;
  if (color_path && !color)
    return prefix_error_with_path(color_path, error);
  g_autoptr(NfhPixelStore) store = nfh_source_read(input, &source_options, executor, &info, error);
  if (!store)
    return prefix_error_with_path(input, error);

  NfhMaterialSource source = {nfh_pixel_store_get_image(store),
                              color ? nfh_pixel_store_get_image(color) : nullptr,
                              is_linear_format(color ? color_path : input), arguments->settings};
  return nfh_source_resolve_strength(source.image, &info, &source_options, executor,
                                     &source.settings, error) &&
                 nfh_material_export(&source, options, run, height_range, error)
             ? NFH_EXIT_SUCCESS
             : prefix_error_with_path(input, error);
}

static NfhExitStatus run_material(const NfhArguments *arguments, const NfhRunOptions *run,
                                  GError **error)
{
  g_autofree char *base_name = nfh_material_derive_base_name_from_path(arguments->operands[0]);
  NfhMaterialOptions options = {.output_directory = get_output_path(arguments),
                                .base_name =
                                    nfh_arguments_get_text(arguments, "base-name", base_name),
                                .source_path = arguments->operands[0],
                                .engine = arguments->engine,
                                .output = nfh_arguments_get_output_options(arguments)};
  if (!nfh_map_set_parse(nfh_arguments_get_text(arguments, "maps", ""), &options.maps, error))
    return NFH_EXIT_USAGE;
  g_autoptr(GPtrArray) files = nfh_material_list_files(&options, error);
  if (!files || !nfh_material_check_replaceable(files, &options, error))
    return NFH_EXIT_FAILURE;
  const char *color_path = nfh_arguments_get_text(arguments, "color", nullptr);
  for (guint i = 0; color_path && i < files->len; i++)
    if (!nfh_check_output_is_not_source(((NfhMaterialFile *)files->pdata[i])->path, color_path,
                                        error))
      return NFH_EXIT_FAILURE;

  double height_range = 0;
  if (!arguments->dry_run &&
      export_material(arguments, &options, run, &height_range, error) != NFH_EXIT_SUCCESS)
    return NFH_EXIT_FAILURE;
  g_autofree char *scale = g_strdup_printf(_(": white is %.4g pixels above black"), height_range);
  for (guint i = 0; i < files->len; i++) {
    const NfhMaterialFile *file = files->pdata[i];
    const bool has_scale = file->maps == 1u << NFH_MATERIAL_MAP_HEIGHT && !arguments->dry_run;
    print_path(file->path, has_scale ? scale : "");
  }
  return NFH_EXIT_SUCCESS;
}

const NfhSubcommand nfh_subcommands[] = {
    {"normal", "INPUT OUTPUT", N_("Make normal maps from a height map or a directory"),
     "  nfh normal wall_height.png wall_normal.png --strength 20 --preset Unreal\n"
     "  nfh normal wall_height.png wall.dds --compression bc5 --mipmaps\n"
     "  nfh normal textures normals --recursive --auto-strength\n",
     &nfh_tool_normal_from_height, NFH_OPTIONS_HEIGHT | NFH_OPTIONS_DIRECTORY, 2, 2, run_normal},
    {"material", "INPUT OUTPUT_DIRECTORY", N_("Export a set of maps for an engine"),
     "  nfh material wall_height.png textures --engine unreal --auto-strength\n"
     "  nfh material wall_height.png . --engine gltf --color wall_color.png\n",
     &nfh_tool_normal_from_height, NFH_OPTIONS_HEIGHT | NFH_OPTIONS_MATERIAL, 2, 2, run_material},
    {"adjust", "INPUT OUTPUT", N_("Change a normal map's strength, convention or packing"),
     "  nfh adjust wall_normal.png wall_dx.png --convention directx\n", &nfh_tool_adjust,
     NFH_OPTIONS_COMMON, 2, 2, run_tool},
    {"height", "INPUT OUTPUT", N_("Recover the height map of a normal map"),
     "  nfh height wall_normal.png wall_height.png\n", &nfh_tool_height_from_normal,
     NFH_OPTIONS_COMMON, 2, 2, run_tool},
    {"occlusion", "INPUT OUTPUT", N_("Make an ambient occlusion, cavity or curvature map"),
     "  nfh occlusion wall_height.png wall_ao.png --strength 20 --radius 48\n", &nfh_tool_occlusion,
     NFH_OPTIONS_HEIGHT, 2, 2, run_tool},
    {"combine", "BASE DETAIL OUTPUT", N_("Add a detail map to a normal map"),
     "  nfh combine wall_normal.png grain.png combined.png --repeat 4\n", &nfh_tool_combine,
     NFH_OPTIONS_COMMON, 3, 3, run_tool},
    {"photos", "SHOT... OUTPUT", N_("Make a normal map from 3 to 16 differently lit photos"),
     "  nfh photos right.jpg top.jpg left.jpg bottom.jpg normal.png --align\n",
     &nfh_tool_normal_from_photos, NFH_OPTIONS_COMMON, 2, G_MAXINT, run_tool},
    {},
};
