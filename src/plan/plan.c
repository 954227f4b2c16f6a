#include "plan/plan.h"

#include "base/blocks.h"

/* A block's heights stay in the second-level cache, and its size is a multiple of GEGL's tile size.
 */
static constexpr int BLOCK_WIDTH = 512;
static constexpr int BLOCK_HEIGHT = 128;

bool nfh_tool_has_setting(const NfhTool *tool, NfhSettingId id)
{
  const NfhSettingId *setting = tool->settings;
  while (*setting != NFH_SETTING_END && *setting != id)
    setting++;
  return *setting == id;
}

NfhJob nfh_job_make_default(const NfhTool *tool, const NfhImage *source)
{
  return (NfhJob){.tool = tool,
                  .settings = nfh_settings_make_default(),
                  .source = source,
                  .scale = 1,
                  .isa = nfh_isa_detect()};
}

NfhStatus nfh_plan_analyze(NfhPlan *plan, const NfhJob *job, const NfhExecutor *executor)
{
  *plan = (NfhPlan){.job = *job, .block_width = BLOCK_WIDTH, .block_height = BLOCK_HEIGHT};

  const NfhImage *source = job->source;
  if (nfh_rect_is_empty(nfh_image_get_bounds(source)) ||
      nfh_max(source->width, source->height) > NFH_MAX_EDGE_LENGTH)
    return NFH_INVALID_SIZE;
  if (!nfh_settings_are_valid(&job->settings) || !(job->scale > 0 && job->scale <= 1))
    return NFH_INVALID_SETTING;

  nfh_settings_scale(&plan->job.settings, job->scale);
  return job->tool->analyze ? job->tool->analyze(plan, executor) : NFH_OK;
}

NfhStatus nfh_plan_init(NfhPlan *plan, const NfhJob *job, const NfhExecutor *executor)
{
  const NfhStatus status = nfh_plan_analyze(plan, job, executor);
  return status == NFH_OK && plan->job.tool->prepare ? plan->job.tool->prepare(plan, executor)
                                                     : status;
}

void nfh_plan_clear(NfhPlan *plan)
{
  if (plan->state)
    plan->job.tool->release(plan->state);
  plan->state = nullptr;
}

typedef struct {
  const NfhPlan *plan;
  const NfhImage *target;
} RenderContext;

static bool render_block(NfhRect block, void *context)
{
  const RenderContext *render = context;
  return render->plan->job.tool->render(render->plan, render->target, block);
}

NfhStatus nfh_plan_render(const NfhPlan *plan, const NfhImage *target, NfhRect area,
                          const NfhExecutor *executor)
{
  area = nfh_rect_intersect(area, nfh_image_get_bounds(plan->job.source));
  if (nfh_rect_is_empty(area))
    return NFH_OK;

  RenderContext render = {plan, target};
  return nfh_blocks_run(executor, area, plan->block_width, plan->block_height, render_block,
                        &render);
}
