/* What the hosts use of src/export and the command line does not show: the fallback reader,
 * progress, cancellation and listings. tests/cli checks the files. */
#include "check.h"
#include "export/conversion.h"
#include "export/material.h"
#include "io/error.h"
#include "test-image.h"
#include "tools/registry.h"

#include <glib/gstdio.h>

typedef struct {
  char *path;
} Directory;

static Directory make_directory()
{
  return (Directory){g_dir_make_tmp("nfh-test-XXXXXX", nullptr)};
}

static int count_files(const Directory *directory)
{
  g_autoptr(GDir) entries = g_dir_open(directory->path, 0, nullptr);
  int file_count = 0;
  while (g_dir_read_name(entries))
    file_count++;
  return file_count;
}

static void delete_directory(Directory *directory)
{
  g_autoptr(GDir) entries = g_dir_open(directory->path, 0, nullptr);
  for (const char *name; (name = g_dir_read_name(entries));) {
    g_autofree char *path = g_build_filename(directory->path, name, nullptr);
    g_remove(path);
  }
  g_rmdir(directory->path);
  g_free(directory->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Directory, delete_directory)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestImage, nfh_test_image_free)

static void write_text(const Directory *directory, const char *name, const char *text)
{
  g_autofree char *path = g_build_filename(directory->path, name, nullptr);
  CHECK(g_file_set_contents(path, text, -1, nullptr));
}

static void add_heights(const Directory *directory, int file_count)
{
  for (int i = 0; i < file_count; i++) {
    g_autofree char *name = g_strdup_printf("tile%d.pgm", i);
    write_text(directory, name, "P5 2 2 255\nabcd");
  }
}

typedef struct {
  GThread *thread;
  GCancellable *cancellable; /* if set, the first report cancels it */
  double fraction;
} ProgressLog;

static void log_progress(double fraction, void *context)
{
  ProgressLog *log = context;
  CHECK(g_thread_self() == log->thread && fraction > log->fraction && fraction <= 1);
  log->fraction = fraction;
  g_cancellable_cancel(log->cancellable);
}

static GThread *main_thread;

static NfhPixelStore *read_noise(const char *path, GError **error)
{
  CHECK(g_thread_self() == main_thread);
  g_auto(TestImage) noise = nfh_test_image_new_noise(GRAY_8, 20, 10, 0);
  return nfh_copy_to_pixel_store(&noise.image, error);
}

static GPtrArray *convert_directory(const Directory *directory, int thread_count, ProgressLog *log)
{
  const NfhConversionOptions options = {.source_path = directory->path,
                                        .output_name = NFH_DEFAULT_OUTPUT_NAME,
                                        .source.read_fallback = read_noise,
                                        .settings = nfh_settings_make_default()};
  main_thread = log->thread = g_thread_self();
  GPtrArray *items = nfh_conversion_list_items(&options, nullptr, nullptr);
  nfh_conversion_run(&options, items,
                     &(NfhRunOptions){thread_count, log->cancellable, log_progress, log});
  return items;
}

static void the_fallback_reader_and_progress_run_on_the_calling_thread()
{
  g_auto(Directory) directory = make_directory();
  add_heights(&directory, 12);
  write_text(&directory, "a.xcf", "gimp xcf file");
  write_text(&directory, "b.XCF.gz", "compressed");
  ProgressLog log = {};
  g_autoptr(GPtrArray) items = convert_directory(&directory, 4, &log);
  CHECK(nfh_conversion_count_items(items, NFH_ITEM_CONVERTED) == 14);
  CHECK(g_str_has_suffix(((NfhConversionItem *)items->pdata[1])->output_path, "b_normal.png"));
  CHECK(count_files(&directory) == 28);
  CHECK_NEAR(log.fraction, 1, 0.01);
}

static void a_cancelled_conversion_leaves_only_whole_files()
{
  g_auto(Directory) directory = make_directory();
  add_heights(&directory, 5);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GPtrArray) items =
      convert_directory(&directory, 1, &(ProgressLog){.cancellable = cancellable});
  const int converted_count = nfh_conversion_count_items(items, NFH_ITEM_CONVERTED);
  CHECK(converted_count <= 1 && count_files(&directory) == 5 + converted_count);
  CHECK(nfh_conversion_count_items(items, NFH_ITEM_PENDING) == 5 - converted_count);
}

static bool export_noise(const NfhMaterialOptions *options, ProgressLog *log, GError **error)
{
  g_auto(TestImage) noise = nfh_test_image_new_noise(GRAY_16, 600, 140, 0);
  const NfhMaterialSource source = {.image = &noise.image, .settings = nfh_settings_make_default()};
  log->thread = g_thread_self();
  return nfh_material_export(
      &source, options, &(NfhRunOptions){3, log->cancellable, log_progress, log}, nullptr, error);
}

static void a_material_reports_progress_and_a_cancelled_one_writes_nothing()
{
  g_auto(Directory) directory = make_directory();
  const NfhMaterialOptions options = {directory.path, "wall", .engine = NFH_ENGINE_UNITY};
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = nullptr;
  CHECK(!export_noise(&options, &(ProgressLog){.cancellable = cancellable}, &error));
  CHECK(g_error_matches(error, NFH_ERROR, NFH_ERROR_CANCELLED) && count_files(&directory) == 0);

  ProgressLog log = {};
  CHECK(export_noise(&options, &log, nullptr) && count_files(&directory) == 3);
  CHECK_NEAR(log.fraction, 1, 0.01);
}

/* The preview runs the tools on the source, and the export on the cached processed height. */
static void occlusion_and_roughness_equal_the_preview_s()
{
  g_auto(Directory) directory = make_directory();
  g_auto(TestImage) noise = nfh_test_image_new_noise(RGB_8, 90, 70, 0);
  NfhJob job = nfh_job_make_default(&nfh_tool_occlusion, &noise.image);
  job.settings.source = NFH_SOURCE_GREEN;
  job.settings.strength_unit = NFH_UNIT_PERCENT;
  job.settings.smooth = 2;
  job.settings.invert = true;
  job.settings.radius = 12;
  for (job.settings.edges = 0; job.settings.edges <= NFH_EDGES_WRAP; job.settings.edges++) {
    const NfhMaterialOptions options = {directory.path, "a",
                                        .maps = 1 << NFH_MATERIAL_MAP_OCCLUSION |
                                                1 << NFH_MATERIAL_MAP_ROUGHNESS};
    CHECK(nfh_material_export(&(NfhMaterialSource){&noise.image, .settings = job.settings},
                              &options, &(NfhRunOptions){}, nullptr, nullptr));
    g_autoptr(GPtrArray) files = nfh_material_list_files(&options, nullptr);
    for (int i = 0; i < 2; i++) {
      job.tool = i == 0 ? &nfh_tool_occlusion : &nfh_tool_roughness;
      g_auto(TestImage) expected = nfh_render_job(&job, GRAY_8);
      g_autoptr(NfhPixelStore) store =
          nfh_read_file(((NfhMaterialFile *)files->pdata[i])->path, nullptr, nullptr, nullptr);
      g_auto(TestImage) actual = nfh_test_image_new(GRAY_8, 90, 70);
      nfh_image_read_pixels(nfh_pixel_store_get_image(store), actual.view.rect, actual.view.pixels);
      CHECK_NEAR(nfh_get_max_difference(&actual, &expected), 0, 1.01 / 255);
    }
  }
}

static void the_normal_map_computes_the_same_height_as_a_separate_pass()
{
  g_auto(TestImage) noise = nfh_test_image_new_noise(RGBA_8, 65, 33, 0);
  NfhMaterialSource source = {&noise.image, .settings = nfh_settings_make_default()};
  source.settings.smooth = 1;
  source.settings.bevel = 3;
  for (int cell_width = 0; cell_width <= 20; cell_width += 20) {
    source.settings.cell_width = cell_width;
    g_auto(Directory) directory = make_directory();
    g_autofree char *path = g_build_filename(directory.path, "a_height.exr", nullptr);
    GBytes *files[2];
    for (int has_normal_map = 0; has_normal_map < 2; has_normal_map++) {
      const NfhMaterialOptions options = {
          directory.path, "a", .output.format = NFH_OUTPUT_FORMAT_EXR,
          .maps = 1 << NFH_MATERIAL_MAP_HEIGHT | has_normal_map << NFH_MATERIAL_MAP_NORMAL};
      CHECK(nfh_material_export(&source, &options, &(NfhRunOptions){}, nullptr, nullptr));
      g_autoptr(GFile) file = g_file_new_for_path(path);
      files[has_normal_map] = g_file_load_bytes(file, nullptr, nullptr, nullptr);
    }
    CHECK(g_bytes_equal(files[0], files[1]));
    g_bytes_unref(files[0]);
    g_bytes_unref(files[1]);
  }
}

static void an_invalid_setting_is_named_with_its_value_and_range()
{
  g_auto(Directory) directory = make_directory();
  g_auto(TestImage) image = nfh_test_image_new(GRAY_8, 2, 2);
  NfhMaterialSource source = {&image.image, .settings = nfh_settings_make_default()};
  source.settings.smooth = 300;
  g_autoptr(GError) error = nullptr;
  CHECK(!nfh_material_export(&source, &(NfhMaterialOptions){directory.path, .base_name = "a"},
                             &(NfhRunOptions){}, nullptr, &error));
  CHECK(g_str_equal(error->message, "`smooth` is 300; the valid range is 0 to 256."));
}

static void the_listing_tells_our_files_from_foreign_ones()
{
  g_auto(Directory) directory = make_directory();
  NfhMaterialOptions options = {directory.path, "wall", .engine = NFH_ENGINE_GENERIC};
  CHECK(export_noise(&options, &(ProgressLog){}, nullptr));
  write_text(&directory, "wall_height.png", "painted");
  options.engine = NFH_ENGINE_GODOT;
  g_autoptr(GPtrArray) files = nfh_material_list_files(&options, nullptr);
  const NfhMaterialFile *const *list = (const NfhMaterialFile *const *)files->pdata;
  CHECK(files->len == 3 && list[0]->exists && !list[0]->is_foreign);
  CHECK(list[1]->exists && list[1]->is_foreign && !list[2]->exists && !list[2]->is_foreign);
}

static void a_base_name_drops_the_extension_the_suffix_and_forbidden_characters()
{
  static const char *const cases[][2] = {
      {"wall_height.png", "wall"},    {"wall_disp_4k.EXR", "wall_4k"}, {"T_Wall_H", "T_Wall"},
      {"Layer 1.5", "Layer 1.5"},     {"roof.xcf.gz", "roof"},         {"height.png", "height"},
      {"rusty_metal", "rusty_metal"}, {"../a\\b: <c>", "_._a_b_ _c_"}, {"Стена Normal", "Стена"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *name = nfh_material_derive_base_name(cases[i][0]);
    CHECK(g_str_equal(name, cases[i][1]));
  }
}

static void a_file_name_that_is_only_a_suffix_takes_the_directory_name()
{
  static const char *const cases[][2] = {
      {"/a/Wall_017/height.png", "Wall_017"},
      {"/a/wall/b/../Albedo_4k.jpg", "wall_4k"},
      {"/a/wall/rock_height.png", "rock"},
      {"/a/wall/metal.png", "metal"},
      {"/height.png", "height"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *name = nfh_material_derive_base_name_from_path(cases[i][0]);
    CHECK(g_str_equal(name, cases[i][1]));
  }
}

static void every_map_set_survives_formatting_and_parsing()
{
  for (NfhMapSet maps = 0; maps < 1u << NFH_MATERIAL_MAP_COUNT; maps++) {
    g_autofree char *text = nfh_map_set_format(maps);
    NfhMapSet parsed = ~0u;
    CHECK(nfh_map_set_parse(text, &parsed, nullptr) && parsed == maps);
  }
}

RUN_TESTS(TEST(the_fallback_reader_and_progress_run_on_the_calling_thread),
          TEST(a_cancelled_conversion_leaves_only_whole_files),
          TEST(a_material_reports_progress_and_a_cancelled_one_writes_nothing),
          TEST(occlusion_and_roughness_equal_the_preview_s),
          TEST(the_normal_map_computes_the_same_height_as_a_separate_pass),
          TEST(an_invalid_setting_is_named_with_its_value_and_range),
          TEST(the_listing_tells_our_files_from_foreign_ones),
          TEST(a_base_name_drops_the_extension_the_suffix_and_forbidden_characters),
          TEST(a_file_name_that_is_only_a_suffix_takes_the_directory_name),
          TEST(every_map_set_survives_formatting_and_parsing))
