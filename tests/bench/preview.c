/* Times the preview of RGBA 8-bit layers in a view of 512 by 512, and prints a Markdown table.
 *
 * Usage: bench-preview [T]
 *
 * The targets are fractions of T, the milliseconds of GIMP's own filter on a layer of 4096 by 4096.
 */
#include "preview/preview.h"
#include "gegl/adapter.h"
#include "tools/normal-from-height.h"
#include "tools/registry.h"

#include <stdio.h>
#include <stdlib.h>

constexpr int VIEW_SIZE = 512;
constexpr int RUN_COUNT = 15;
constexpr double DEFAULT_T = 220;

typedef enum {
  SETTING_CHANGES,
  LIGHT_MOVES,
} Event;

typedef struct {
  const char *name;
  const NfhTool *tool;
  NfhView view;
  Event event;
  double fraction_of_t; /* 0 where there is no target */
  NfhMapping mapping;
  bool is_draft, is_actual_size, is_shaped;
} BenchmarkCase;

#define MAIN (&nfh_tool_normal_from_height)
#define DRAGGED(text, mapping)                                                                     \
  {"3D, dragged, " text, MAIN, NFH_VIEW_3D, LIGHT_MOVES, 1 / 7.0, mapping, .is_draft = true}

static const BenchmarkCase cases[] = {
    {"Height, setting changed", MAIN, NFH_VIEW_HEIGHT, SETTING_CHANGES, .fraction_of_t = 1 / 14.0},
    {"Normal map, setting changed", MAIN, NFH_VIEW_NORMALS, SETTING_CHANGES,
     .fraction_of_t = 1 / 14.0},
    {"Lit, setting changed", MAIN, NFH_VIEW_LIT, SETTING_CHANGES, .fraction_of_t = 1 / 14.0},
    {"Lit at 1:1, setting changed", MAIN, NFH_VIEW_LIT, SETTING_CHANGES, 1 / 14.0,
     .is_actual_size = true},
    {"Lit, setting changed, all shaping on", MAIN, NFH_VIEW_LIT, SETTING_CHANGES, 1 / 14.0,
     .is_shaped = true},
    {"Lit, light moved", MAIN, NFH_VIEW_LIT, LIGHT_MOVES, .fraction_of_t = 1 / 14.0},
    DRAGGED("normal mapping", NFH_MAPPING_NORMAL),
    DRAGGED("parallax", NFH_MAPPING_PARALLAX),
    DRAGGED("steep parallax", NFH_MAPPING_STEEP),
    DRAGGED("relief with shadows", NFH_MAPPING_RELIEF),
    {"3D, slider dragged, relief", MAIN, NFH_VIEW_3D, SETTING_CHANGES, 1 / 7.0, NFH_MAPPING_RELIEF,
     .is_draft = true},
    {"3D, final relief with shadows", MAIN, NFH_VIEW_3D, LIGHT_MOVES, 1,
     .mapping = NFH_MAPPING_RELIEF},
    {"Adjust, setting changed", &nfh_tool_adjust, NFH_VIEW_LIT, .event = SETTING_CHANGES},
    {"Combine, setting changed", &nfh_tool_combine, NFH_VIEW_LIT, .event = SETTING_CHANGES},
    {"Height from normal, setting changed", &nfh_tool_height_from_normal, NFH_VIEW_HEIGHT,
     .event = SETTING_CHANGES},
    {"Occlusion, setting changed", &nfh_tool_occlusion, NFH_VIEW_OCCLUSION,
     .event = SETTING_CHANGES},
};

typedef struct {
  NfhMemoryImage heights, normals;
} Layers;

static void check_status(NfhStatus status)
{
  if (status != NFH_OK)
    g_error("%s", nfh_status_get_message(status));
}

static NfhMemoryImage allocate_image(int size)
{
  return nfh_memory_image_make((NfhPixelFormat){NFH_SAMPLE_U8, 4}, size, size,
                               g_new(guint32, (gsize)size * size));
}

/* The same tiling hills at any size, with some noise. */
static Layers make_layers(int size)
{
  const Layers layers = {allocate_image(size), allocate_image(size)};
  g_autofree float *wave = g_new(float, size);
  for (int i = 0; i < size; i++)
    wave[i] = sin(NFH_TAU * 6 * i / size);
  guint32 *pixel = (guint32 *)layers.heights.view.pixels;
  for (guint y = 0; y < (guint)size; y++)
    for (guint x = 0; x < (guint)size; x++)
      *pixel++ =
          0xff000000 | 0x010101 * ((guint)(125 + 120 * wave[x] * wave[y]) + (x * x * y >> 5) % 4);

  const NfhJob job = nfh_job_make_default(MAIN, &layers.heights.image);
  NfhPlan plan;
  check_status(nfh_plan_init(&plan, &job, nullptr));
  check_status(
      nfh_plan_render(&plan, &layers.normals.image, layers.normals.view.rect, &nfh_gegl_executor));
  nfh_plan_clear(&plan);
  return layers;
}

static int compare_times(const void *a, const void *b)
{
  return (int)(*(const gint64 *)a - *(const gint64 *)b);
}

/* The median milliseconds of a redraw, with a color texture. */
static double time_case(const BenchmarkCase *test_case, const Layers *layers, const NfhImage *color,
                        const NfhFramebuffer *frame)
{
  const bool reads_heights = test_case->tool == MAIN || test_case->tool == &nfh_tool_occlusion;
  const NfhImage *source = reads_heights ? &layers->heights.image : &layers->normals.image;
  NfhPreview *preview = nfh_preview_new(nfh_isa_detect());
  nfh_preview_set_input(preview, NFH_INPUT_SOURCE, source);
  nfh_preview_set_input(preview, NFH_INPUT_COLOR, color);
  if (test_case->tool == &nfh_tool_combine)
    nfh_preview_set_input(preview, NFH_INPUT_DETAIL, color);

  NfhScene scene = nfh_scene_make_default(VIEW_SIZE, VIEW_SIZE);
  scene.view = test_case->view;
  scene.mapping = test_case->mapping;
  scene.quality = test_case->is_draft ? NFH_QUALITY_DRAFT : NFH_QUALITY_FINAL;
  scene.zoom = test_case->is_actual_size ? 1 : (double)VIEW_SIZE / source->width;
  NfhSettings settings = nfh_settings_make_default();
  settings.strength = source->width / 25.0;
  if (test_case->is_shaped) {
    settings.deband = true;
    settings.smooth = settings.detail_medium = 2;
    settings.bevel = 16;
  }

  /* The first frame builds the pyramid, and its time is overwritten. */
  gint64 times[RUN_COUNT];
  for (int run = -1; run < RUN_COUNT; run++) {
    if (test_case->event == SETTING_CHANGES)
      settings.strength += 0.1;
    else
      scene.light_x = -0.6 + 0.02 * run;
    const gint64 start = g_get_monotonic_time();
    check_status(
        nfh_preview_render(preview, test_case->tool, &settings, &scene, frame, &nfh_gegl_executor));
    times[MAX(run, 0)] = g_get_monotonic_time() - start;
  }
  nfh_preview_free(preview);
  qsort(times, RUN_COUNT, sizeof *times, compare_times);
  const gint64 median = times[RUN_COUNT / 2];
  return median / 1000.0;
}

int main(int argc, char **argv)
{
  const double t = argc > 1 ? g_ascii_strtod(argv[1], nullptr) : DEFAULT_T;
  gegl_init(nullptr, nullptr);
  const Layers small = make_layers(1024), large = make_layers(8192);
  const NfhFramebuffer frame = {(uint32_t *)allocate_image(VIEW_SIZE).view.pixels,
                                (uint32_t *)allocate_image(VIEW_SIZE).view.pixels};

  printf("| Redraw | 1024², ms | 8192², ms | Ratio | Target, ms |\n|---|---|---|---|---|\n");
  for (const BenchmarkCase *test_case = cases; test_case < cases + G_N_ELEMENTS(cases);
       test_case++) {
    const double small_time = time_case(test_case, &small, &small.heights.image, &frame);
    const double large_time = time_case(test_case, &large, &small.heights.image, &frame);
    g_autofree char *target = g_strdup_printf("%.0f", t * test_case->fraction_of_t);
    printf("| %s | %.1f | %.1f | %.2f× | %s |\n", test_case->name, small_time, large_time,
           large_time / small_time, test_case->fraction_of_t > 0 ? target : "");
  }
  return EXIT_SUCCESS;
}
