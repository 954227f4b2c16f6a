#include "export/file-job.h"

#include "io/error.h"
#include "io/staged-file.h"
#include "normals/photometric/photometric.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NfhPlan, nfh_plan_clear)

/* The kind of map in the output's marker. */
static const char *get_map_name(const NfhFileJob *job)
{
  static const char *const occlusion_names[] = {[NFH_MAP_AMBIENT_OCCLUSION] = "occlusion",
                                                [NFH_MAP_CAVITY] = "cavity",
                                                [NFH_MAP_CURVATURE] = "curvature"};
  switch (job->tool->id) {
  case NFH_TOOL_HEIGHT_FROM_NORMAL:
    return "height";
  case NFH_TOOL_OCCLUSION:
    return occlusion_names[job->settings.map];
  default:
    return "normal";
  }
}

static bool may_replace_output(const NfhFileJob *job)
{
  return job->output.overwrite || nfh_file_has_marker(job->output_path, get_map_name(job));
}

bool nfh_file_job_validate(const NfhFileJob *job, GError **error)
{
  const NfhWriteOptions options = nfh_output_get_write_options(&job->output);
  if (!nfh_check_settings(&job->settings, error) || !nfh_write_options_validate(&options, error))
    return false;
  /* The tool checks this too, but only after every shot has been read. */
  if (job->input_count > NFH_MAX_SHOT_COUNT)
    return nfh_check_status(NFH_INVALID_SHOT_COUNT, error);
  for (int i = 0; i < job->input_count; i++)
    if (!nfh_check_output_is_not_source(job->output_path, job->input_paths[i], error))
      return false;
  return !g_file_test(job->output_path, G_FILE_TEST_EXISTS) || may_replace_output(job) ||
         nfh_set_foreign_file_error(error, job->output_path, get_map_name(job));
}

static bool write_output(const NfhFileJob *job, const NfhPlan *plan, const NfhExecutor *executor,
                         NfhProgressStep *progress, GError **error)
{
  NfhPixelSource pixels = nfh_pixel_source_from_plan(plan);
  /* An 8-bit height would be banded. */
  pixels.is_high_depth |= job->tool->id == NFH_TOOL_HEIGHT_FROM_NORMAL;
  NfhWriteOptions options = nfh_output_get_write_options(&job->output);
  options.map_name = get_map_name(job);
  options.executor = executor;
  options.report_progress = nfh_progress_step_update;
  options.progress_context = progress;

  g_autoptr(NfhStagedFile) file =
      nfh_staged_file_new(job->output_path, may_replace_output(job), error);
  return file && nfh_write_image(nfh_staged_file_get_stream(file), &pixels, &options, error) &&
         nfh_commit_staged_files(&file, 1, error);
}

bool nfh_file_job_run(const NfhFileJob *job, const NfhExecutor *executor, NfhProgressStep *progress,
                      double *strength, GError **error)
{
  if (!nfh_file_job_validate(job, error))
    return false;

  g_autoptr(GPtrArray) stores =
      g_ptr_array_new_with_free_func((GDestroyNotify)nfh_pixel_store_free);
  const NfhImage *images[NFH_MAX_SHOT_COUNT] = {};
  NfhFileInfo infos[NFH_MAX_SHOT_COUNT] = {};
  for (int i = 0; i < job->input_count; i++) {
    NfhPixelStore *store =
        nfh_source_read(job->input_paths[i], &job->source, executor, &infos[i], error);
    if (!store) {
      g_autofree char *name = g_filename_display_name(job->input_paths[i]);
      if (job->input_count > 1)
        g_prefix_error(error, "%s: ", name);
      return false;
    }
    g_ptr_array_add(stores, store);
    images[i] = nfh_pixel_store_get_image(store);
  }

  const NfhToolId id = job->tool->id;
  NfhJob core_job = nfh_job_make_default(job->tool, images[0]);
  core_job.settings = job->settings;
  core_job.reject_normal_map = id == NFH_TOOL_NORMAL_FROM_HEIGHT;
  if (id == NFH_TOOL_COMBINE) {
    core_job.detail = images[1];
  } else if (id == NFH_TOOL_NORMAL_FROM_PHOTOS) {
    core_job.shots = images;
    core_job.shot_count = job->input_count;
  } else if (id == NFH_TOOL_NORMAL_FROM_HEIGHT || id == NFH_TOOL_OCCLUSION) {
    /* Occlusion has no `alpha` setting with which to avoid the error. */
    NfhSettings masking = job->settings;
    if (id == NFH_TOOL_OCCLUSION)
      masking.alpha = NFH_ALPHA_OPAQUE;
    if (!nfh_source_check_coverage(images[0], &masking, error) ||
        !nfh_source_resolve_strength(images[0], &infos[0], &job->source, executor,
                                     &core_job.settings, error))
      return false;
  }

  g_auto(NfhPlan) plan = {};
  if (!nfh_check_status(nfh_plan_init(&plan, &core_job, executor), error))
    return false;
  *strength =
      id == NFH_TOOL_HEIGHT_FROM_NORMAL ? plan.analysis.strength : core_job.settings.strength;
  return write_output(job, &plan, executor, progress, error);
}
