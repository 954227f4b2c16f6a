/* The libFuzzer targets. $NFH_FUZZ_TARGET selects one, and scripts/fuzz describes them. Files are
 * written below the working directory. */
#include "cli/arguments.h"
#include "export/conversion.h"
#include "export/file-names.h"
#include "export/material.h"
#include "io/decoder.h"
#include "presets/preset-file.h"
#include "random-job.h"

#include <glib/gstdio.h>

#define DIRECTORY "fuzz-files"

static const char *input;
static size_t input_size, position;

/* Cycles through the input. */
static double get_next_fraction()
{
  return (uint8_t)input[position++ % input_size] / 256.0;
}

static int get_next_index(int count)
{
  return (int)(get_next_fraction() * count);
}

/* The input's lines. They have no directory separator, so that none is a path. */
static char **split_input()
{
  g_autofree char *text = g_strdelimit(g_strndup(input, input_size), "/", '\\');
  return g_strsplit(text, "\n", 24);
}

static void write_file(const char *name, const char *bytes, size_t size)
{
  g_autofree char *path = g_build_filename(DIRECTORY, name, nullptr);
  g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0666, nullptr);
}

static void assert_result_or_message(bool has_result, const GError *error)
{
  g_assert_true(has_result ? !error : error && g_utf8_validate(error->message, -1, nullptr));
}

static void fuzz_core()
{
  RandomJob random;
  nfh_random_job_init(&random, nullptr, get_next_fraction, true);
  TestImage result;
  const NfhStatus status = nfh_random_job_render(&random, nullptr, &result);
  g_assert_true(status != NFH_OUT_OF_MEMORY && status != NFH_CANCELLED &&
                nfh_test_image_is_finite(&result));
  nfh_test_image_free(&result);
  nfh_random_job_clear(&random);
}

/* An export fails with a message, or writes images that decode to the source's size. */
static void fuzz_material()
{
  NfhMaterialOptions options = {DIRECTORY, "a", .engine = get_next_index(NFH_ENGINE_COUNT)};
  options.maps = get_next_index(256) << get_next_index(2);
  options.output.format = get_next_index(NFH_OUTPUT_FORMAT_COUNT);
  options.output.bits = (8 << get_next_index(4)) % 64;
  if (options.output.format == NFH_OUTPUT_FORMAT_DDS) {
    options.output.compression = get_next_index(NFH_COMPRESSION_BC5 + 1);
    options.output.mipmaps = get_next_index(2);
  }
  RandomJob random;
  const NfhTool *tool = nfh_subcommands[get_next_index(3)].tool; /* adjust reads normals */
  nfh_random_job_init(&random, tool, get_next_fraction, true);
  const NfhMaterialSource source = {random.job.source, nullptr, get_next_index(2),
                                    random.job.settings};
  g_autoptr(GError) error = nullptr;
  const bool ok =
      nfh_material_export(&source, &options, &(NfhRunOptions){.thread_count = 1}, nullptr, &error);
  assert_result_or_message(ok, error);
  g_autoptr(GPtrArray) files = ok ? nfh_material_list_files(&options, nullptr) : nullptr;
  for (guint i = options.engine == NFH_ENGINE_GLTF; files && i < files->len; i++) {
    const NfhMaterialFile *file = files->pdata[i];
    NfhFileInfo info;
    g_autoptr(NfhPixelStore) store = nfh_read_file(file->path, nullptr, &info, nullptr);
    g_assert_true(store && !file->is_foreign && info.width == source.image->width &&
                  info.height == source.image->height);
  }
  nfh_random_job_clear(&random);
}

static void fuzz_preset()
{
  write_file("preset", input, input_size);
  g_autoptr(GFile) file = g_file_new_for_path(DIRECTORY "/preset");
  NfhSettings settings = nfh_settings_make_default();
  g_autoptr(GError) error = nullptr;
  const bool ok = nfh_preset_file_read(file, &settings, &error);
  assert_result_or_message(ok, error);
  g_assert_true(nfh_settings_are_valid(&settings));
}

/* A line is an argument, and the first is the subcommand. */
static void fuzz_arguments()
{
  g_auto(GStrv) words = split_input();
  for (char **word = words; *word; word++)
    if (g_str_has_prefix(*word, "--help") ||
        (**word == '-' && (*word)[1] != '-' && strpbrk(*word, "h?")))
      return; /* the help exits */
  for (const NfhSubcommand *subcommand = nfh_subcommands; subcommand->name; subcommand++)
    if (g_strcmp0(words[0], subcommand->name) == 0) {
      g_auto(NfhArguments) arguments = {};
      g_autoptr(GError) error = nullptr;
      g_assert_true(nfh_arguments_parse(&arguments, subcommand, words, &error) == !error);
      g_assert_true(nfh_settings_are_valid(&arguments.settings));
      NfhMapSet maps = 0;
      nfh_map_set_parse(nfh_arguments_get_text(&arguments, "maps", ""), &maps, nullptr);
      g_assert_true(maps < 1u << NFH_MATERIAL_MAP_COUNT);
    }
}

/* The lines are `output-name`, `pattern`, and then the names of the files. No output may be another
 * output, an existing file that is not a normal map, or outside the directory. */
static void fuzz_directory()
{
  g_auto(GStrv) lines = split_input();
  if (g_strv_length(lines) < 3)
    return;
  for (char **name = lines + 2; *name; name++) {
    write_file(*name, "P2 1 1 1 0", strlen("P2 1 1 1 0"));
    g_autofree char *base_name = nfh_material_derive_base_name_from_path(*name);
    g_assert_true(g_utf8_validate(base_name, -1, nullptr) && !strpbrk(base_name, "/\\"));
  }
  const NfhConversionOptions options = {DIRECTORY, .pattern = lines[1], .output_name = lines[0],
                                        .output.overwrite = true};
  g_autoptr(GError) error = nullptr;
  g_autoptr(GPtrArray) items = nfh_conversion_list_items(&options, nullptr, &error);
  g_assert_true(!items != !error);
  g_autoptr(GHashTable) outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  for (guint i = 0; items && i < items->len; i++) {
    const NfhConversionItem *item = items->pdata[i];
    if (item->state != NFH_ITEM_PENDING)
      continue;
    g_autofree char *directory = g_path_get_dirname(item->output_path);
    g_assert_true(g_str_has_suffix(directory, DIRECTORY));
    g_assert_true(g_hash_table_add(outputs, nfh_normalize_name(item->output_path)));
    for (guint j = 0; j < items->len; j++) {
      const NfhConversionItem *other = items->pdata[j];
      g_assert_true(!other->output_path || !g_str_equal(other->source_path, item->output_path));
    }
  }
  g_autofree char *summary = items ? nfh_conversion_summarize(items) : nullptr;
  g_assert_true(!summary || g_utf8_validate(summary, -1, nullptr));
}

/* Returns whether it succeeded. The file's scale, or else the estimate, must be a valid setting. */
static bool decode_input(const char *name, bool is_probe, NfhFileInfo *info)
{
  g_auto(NfhDecoder) decoder = {
      .file = fmemopen((void *)input, input_size, "rb"), .name = name, .is_probe = is_probe};
  nfh_decoder_run(&decoder);
  *info = decoder.info;
  if (decoder.error) {
    assert_result_or_message(false, decoder.error);
    return false;
  }
  g_assert_true(info->width > 0 && info->height > 0 && is_probe == !decoder.store);
  NfhSettings settings = nfh_settings_make_default();
  if (decoder.store && info->meters_per_pixel != 0)
    g_assert_true(nfh_source_resolve_strength(nfh_pixel_store_get_image(decoder.store), info,
                                              &(NfhSourceOptions){.auto_strength = true}, nullptr,
                                              &settings, nullptr) &&
                  nfh_settings_are_valid(&settings));
  return true;
}

static void fuzz_decoder(const char *extension)
{
  constexpr gint64 MAX_PIXEL_COUNT = 1 << 18; /* larger images are only probed */
  /* An HGT file's name has its latitude. */
  g_autofree char *name = g_strdup_printf("%.3s.%s", input_size > 3 ? input : "", extension);
  NfhFileInfo probed, decoded;
  if (decode_input(name, true, &probed) &&
      (gint64)probed.width * probed.height <= MAX_PIXEL_COUNT &&
      decode_input(name, false, &decoded))
    g_assert_true(decoded.width == probed.width && decoded.height == probed.height);
}

static void clear_directory()
{
  g_mkdir(DIRECTORY, 0777);
  g_autoptr(GDir) entries = g_dir_open(DIRECTORY, 0, nullptr);
  for (const char *name; (name = g_dir_read_name(entries));) {
    g_autofree char *path = g_build_filename(DIRECTORY, name, nullptr);
    g_unlink(path);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  static const struct {
    const char *name;
    void (*run)();
  } targets[] = {{"core", fuzz_core},
                 {"material", fuzz_material},
                 {"preset", fuzz_preset},
                 {"arguments", fuzz_arguments},
                 {"directory", fuzz_directory}};
  if (size == 0)
    return 0;
  input = (const char *)data;
  input_size = size;
  position = 0;
  const char *name = g_getenv("NFH_FUZZ_TARGET");
  for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
    if (g_str_equal(name, targets[i].name)) {
      clear_directory();
      targets[i].run();
      return 0;
    }
  fuzz_decoder(name);
  return 0;
}
