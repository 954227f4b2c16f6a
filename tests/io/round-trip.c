/* Our encoders against our decoders, and the contracts of both. */
#include "file-fixture.h"
#include "io/png/deflate.h"
#include "io/png/format.h"
#include "io/thread-pool.h"

typedef struct {
  NfhOutputFormat format;
  int bits;
  NfhSampleType sample_type;
} Variant;

static const Variant variants[] = {
    {NFH_OUTPUT_FORMAT_PNG, 8, NFH_SAMPLE_U8},    {NFH_OUTPUT_FORMAT_PNG, 16, NFH_SAMPLE_U16},
    {NFH_OUTPUT_FORMAT_TGA, 8, NFH_SAMPLE_U8},    {NFH_OUTPUT_FORMAT_TIFF, 8, NFH_SAMPLE_U8},
    {NFH_OUTPUT_FORMAT_TIFF, 16, NFH_SAMPLE_U16}, {NFH_OUTPUT_FORMAT_TIFF, 32, NFH_SAMPLE_FLOAT},
    {NFH_OUTPUT_FORMAT_EXR, 16, NFH_SAMPLE_HALF}, {NFH_OUTPUT_FORMAT_EXR, 32, NFH_SAMPLE_FLOAT},
    {NFH_OUTPUT_FORMAT_DDS, 8, NFH_SAMPLE_U8},    {NFH_OUTPUT_FORMAT_DDS, 16, NFH_SAMPLE_U16},
};

static const Variant *const variants_end = variants + G_N_ELEMENTS(variants);

static char *write_image(const char *directory, const TestImage *image,
                         const NfhWriteOptions *options)
{
  const NfhPixelSource source = nfh_pixel_source_from_image(&image->image);
  g_autoptr(GBytes) bytes = nfh_encode_to_bytes(&source, options);
  g_autofree char *name =
      g_strconcat("größe 图.", nfh_output_format_get_extension(options->format), nullptr);
  return nfh_create_file(directory, name, g_bytes_get_data(bytes, nullptr),
                         g_bytes_get_size(bytes));
}

static void check_round_trip(const Variant *variant, int channel_count, int width, int height,
                             const NfhExecutor *executor)
{
  g_autoptr(TemporaryDirectory) directory = nfh_temporary_directory_new();
  g_auto(TestImage) expected = nfh_test_image_new_noise(
      (NfhPixelFormat){variant->sample_type, channel_count}, width, height, 0);
  g_autofree char *path = write_image(
      directory, &expected,
      &(NfhWriteOptions){variant->format, variant->bits, .map_name = "orm", .executor = executor});
  g_auto(TestImage) actual =
      nfh_read_test_image(path, &(NfhReadOptions){.executor = executor}, nullptr);
  CHECK(actual.image.width == width && actual.image.height == height &&
        actual.image.format.channel_count == channel_count &&
        nfh_test_images_are_equal(&actual, &expected));
}

static void every_format_stores_raw_samples()
{
  for (const Variant *variant = variants; variant < variants_end; variant++)
    for (int channel_count = 1; channel_count <= 4; channel_count++) {
      const bool gains_channels =
          variant->format == NFH_OUTPUT_FORMAT_DDS
              ? channel_count == 2 || channel_count == 3
              : variant->format == NFH_OUTPUT_FORMAT_TGA && channel_count == 2;
      if (!gains_channels) { /* test_writing.py covers the others */
        check_round_trip(variant, channel_count, 1, 1, nullptr);
        check_round_trip(variant, channel_count, nfh_get_random_int(2, 70),
                         nfh_get_random_int(2, 40), nullptr);
      }
    }
}

static void bands_from_several_threads_join_in_order()
{
  g_autoptr(NfhThreadPool) pool = nfh_thread_pool_new(4, nullptr);
  for (const Variant *variant = variants; variant < variants_end; variant++)
    check_round_trip(variant, 4, 130, 1100, nfh_thread_pool_get_executor(pool));
}

static void marker_names_the_kind_of_map()
{
  g_autoptr(TemporaryDirectory) directory = nfh_temporary_directory_new();
  g_auto(TestImage) image = nfh_test_image_new_noise(RGB_8, 5, 3, 0);
  for (const Variant *variant = variants; variant < variants_end; variant++) {
    NfhWriteOptions options = {variant->format, variant->bits, .map_name = "curvature"};
    g_autofree char *path = write_image(directory, &image, &options);
    NfhFileInfo info = {};
    CHECK(nfh_probe_file(path, nullptr, &info, nullptr) && info.width == 5 && info.height == 3);
    CHECK(nfh_file_has_marker(path, "curvature"));
    CHECK(!nfh_file_has_marker(path, "normal"));
    options.map_name = nullptr;
    g_free(write_image(directory, &image, &options));
    CHECK(!nfh_file_has_marker(path, "curvature") && !nfh_file_has_marker(path, ""));
  }
}

static void invalid_options_are_rejected_with_their_names()
{
  static const struct {
    NfhWriteOptions options;
    const char *expected_text;
  } cases[] = {
      {{NFH_OUTPUT_FORMAT_TGA, .bits = 16}, "`bits` is 16"},
      {{NFH_OUTPUT_FORMAT_EXR, .bits = 8}, "0, 16, 32"},
      {{NFH_OUTPUT_FORMAT_PNG, .compression = NFH_COMPRESSION_BC5}, "`compression`"},
      {{NFH_OUTPUT_FORMAT_TIFF, .mipmaps = true}, "`mipmaps`"},
      {{NFH_OUTPUT_FORMAT_DDS, .bits = 16, .compression = NFH_COMPRESSION_BC3}, "`bits` is 16"},
      {{NFH_OUTPUT_FORMAT_DDS, .compression = NFH_COMPRESSION_BC5}, "no alpha channel"},
  };
  g_auto(TestImage) image = nfh_test_image_new(RGBA_8, 4, 4);
  NfhPixelSource source = nfh_pixel_source_from_image(&image.image);
  source.is_normal_map = source.has_data_alpha = true;
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
    g_autoptr(GError) error = nullptr;
    CHECK(!nfh_write_image(stream, &source, &cases[i].options, &error) &&
          error->code == NFH_ERROR_INVALID_ARGUMENT &&
          strstr(error->message, cases[i].expected_text));
  }
}

static void full_stream_fails_with_its_own_error()
{
  g_auto(TestImage) image = nfh_test_image_new_noise(RGB_8, 40, 30, 0);
  const NfhPixelSource source = nfh_pixel_source_from_image(&image.image);
  for (const Variant *variant = variants; variant < variants_end; variant++) {
    const NfhWriteOptions options = {variant->format, .bits = variant->bits};
    g_autoptr(GBytes) bytes = nfh_encode_to_bytes(&source, &options);
    const gsize capacities[] = {1, g_bytes_get_size(bytes) / 2, g_bytes_get_size(bytes) - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(capacities); i++) {
      g_autoptr(GOutputStream) stream =
          g_memory_output_stream_new(g_malloc(capacities[i]), capacities[i], nullptr, g_free);
      g_autoptr(GError) error = nullptr;
      CHECK(!nfh_write_image(stream, &source, &options, &error) && error->domain == G_IO_ERROR);
    }
  }
}

static NfhStatus fail_last_band(const NfhMemoryImage *target, const void *context)
{
  const NfhRect area = target->view.rect;
  return area.y + area.height == target->image.height ? NFH_OUT_OF_MEMORY : NFH_OK;
}

static void cancel_work(double fraction, void *cancellable)
{
  CHECK(fraction > 0 && fraction < 1);
  g_cancellable_cancel(cancellable);
}

static void render_failure_and_cancellation_end_a_write()
{
  const NfhPixelSource source = {64, 30000, 3, .render = fail_last_band};
  for (const Variant *variant = variants; variant < variants_end; variant++)
    for (int is_cancelled = 0; is_cancelled < 2; is_cancelled++) {
      g_autoptr(GCancellable) cancellable = g_cancellable_new();
      g_autoptr(NfhThreadPool) pool = nfh_thread_pool_new(2, cancellable);
      g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
      g_autoptr(GError) error = nullptr;
      const NfhWriteOptions options = {
          variant->format, variant->bits, .executor = nfh_thread_pool_get_executor(pool),
          .report_progress = is_cancelled ? cancel_work : nullptr, .progress_context = cancellable};
      CHECK(!nfh_write_image(stream, &source, &options, &error) &&
            error->code == (is_cancelled ? NFH_ERROR_CANCELLED : NFH_ERROR_OUT_OF_MEMORY));
    }
}

static void pixel_store_in_a_file_returns_what_was_written()
{
  g_auto(TestImage) expected = nfh_test_image_new_noise(RGBA_FLOAT, 300, 250, 0);
  g_autoptr(NfhPixelStore) store = nfh_pixel_store_new_with_limit(RGBA_FLOAT, 300, 250, 0, nullptr);
  const NfhRect parts[] = {{100, 0, 200, 250}, {0, 0, 100, 250}};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    const NfhImageView view = nfh_image_view_crop(&expected.view, RGBA_FLOAT, parts[i]);
    CHECK(nfh_pixel_store_write(store, &view, nullptr));
  }
  g_auto(TestImage) actual = nfh_test_image_new(RGBA_FLOAT, 300, 250);
  nfh_image_read_pixels(nfh_pixel_store_get_image(store), actual.view.rect, actual.view.pixels);
  CHECK(nfh_test_images_are_equal(&actual, &expected));
}

static void zlib_and_isal_read_each_other()
{
  const NfhDeflateCodec *codecs[] = {&nfh_zlib_codec, nfh_get_deflate_codec()};
  CHECK(codecs[0] != codecs[1]);
  uint8_t expected[5000], actual[sizeof expected], compressed[6000] = {0x78, 0x5e};
  for (size_t i = 0; i < sizeof expected; i++)
    expected[i] = nfh_get_random_int(0, 9);
  for (int i = 0; i < 6; i++) {
    const NfhDeflateCodec *codec = codecs[i % 2], *other = codecs[1 - i % 2];
    const size_t size =
        codec->deflate(i / 2, expected, sizeof expected, compressed + 2, sizeof compressed - 2);
    void *inflater = other->create_inflater();
    NfhInflateBuffers buffers = {compressed, 2 + size, actual, sizeof actual};
    CHECK(other->inflate(inflater, &buffers) && buffers.output_size == 0 &&
          memcmp(actual, expected, sizeof expected) == 0);
    other->free_inflater(inflater);
    CHECK(codec->deflate(i / 2, expected, sizeof expected, compressed + 2, 100) == 0);
  }
  CHECK(codecs[0]->update_crc32(7, expected, 999) == codecs[1]->update_crc32(7, expected, 999));
  CHECK(codecs[0]->compute_adler32(expected, 999) == codecs[1]->compute_adler32(expected, 999));
}

static void png_filters_invert_across_instruction_sets()
{
  constexpr int SIZE = 24 * 100;
  uint8_t rows[2][SIZE + NFH_PNG_ROW_PADDING] = {}, filtered[sizeof rows[0]] = {};
  for (int i = 0; i < 2 * SIZE; i++)
    rows[i % 2][i / 2] = nfh_get_random_int(0, i < SIZE ? 255 : 4);
  static const int pixel_sizes[] = {1, 2, 3, 4, 6, 8};
  for (NfhIsa isa = 0; isa <= nfh_isa_detect(); isa++)
    for (NfhPngFilter filter = NFH_PNG_FILTER_SUB; filter <= NFH_PNG_FILTER_PAETH; filter++)
      for (size_t i = 0; i < G_N_ELEMENTS(pixel_sizes); i++) {
        nfh_png_kernels(isa)->filter_row(filter, rows[1], rows[0], SIZE, pixel_sizes[i], filtered);
        nfh_png_kernels(nfh_isa_detect() - isa)
            ->unfilter_row(filter, filtered, rows[0], SIZE, pixel_sizes[i]);
        CHECK(memcmp(filtered, rows[1], SIZE) == 0);
      }
}

RUN_TESTS(TEST(every_format_stores_raw_samples), TEST(bands_from_several_threads_join_in_order),
          TEST(marker_names_the_kind_of_map), TEST(invalid_options_are_rejected_with_their_names),
          TEST(full_stream_fails_with_its_own_error),
          TEST(render_failure_and_cancellation_end_a_write),
          TEST(pixel_store_in_a_file_returns_what_was_written), TEST(zlib_and_isal_read_each_other),
          TEST(png_filters_invert_across_instruction_sets))
