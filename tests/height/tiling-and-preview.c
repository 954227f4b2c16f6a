/* Each stage on a tile that is shifted, and on an image that is downsampled. */
#include "height-fixtures.h"

#include <stdio.h>

/* Not multiples of any stage's grid. */
static constexpr int WIDTH = 404;
static constexpr int HEIGHT = 332;

typedef enum {
  DEBAND,
  NARROW_SMOOTH,
  WIDE_SMOOTH,
  BANDS,
  BEVEL,
  HEIGHT_BEVEL,
  DENOISE,
  STAGE_COUNT
} Stage;

static const char *const stage_names[] = {"deband", "smooth 2",     "smooth 26", "bands",
                                          "bevel",  "height bevel", "denoise"};

static double evaluate_waves(double x, double y)
{
  return 0.5 + 0.04 * sin(TAU * x / WIDTH + 1) * cos(TAU * y / HEIGHT + 2);
}

static double evaluate_rippled_waves(double x, double y)
{
  return evaluate_waves(x, y) + 0.03 * sin(TAU * (9 * x / WIDTH + 5 * y / HEIGHT)) +
         0.01 * sin(TAU * (17 * y / HEIGHT - 12 * x / WIDTH));
}

static double evaluate_blobs(double x, double y)
{
  return fmin(fmax(30 * (sin(TAU * 2 * x / WIDTH + 1) + sin(TAU * 2 * y / HEIGHT + 2) + 0.6), 0),
              1);
}

static double evaluate_noisy_waves(double x, double y)
{
  return evaluate_waves(x, y) + 0.02 * nfh_get_random_double();
}

static TestImage make_source(Stage stage)
{
  return nfh_draw_surface(GRAY_ALPHA_8, WIDTH, HEIGHT,
                          stage == DENOISE  ? evaluate_noisy_waves
                          : stage == DEBAND ? evaluate_waves
                                            : evaluate_rippled_waves,
                          stage == BEVEL ? evaluate_blobs : nullptr);
}

static TestImage render_stage(const TestImage *source, Stage stage, double scale)
{
  NfhJob job = nfh_make_extended_edges_job(source);
  job.scale = scale;
  job.settings.edges = NFH_EDGES_WRAP;
  job.settings.strength = 64;
  job.settings.deband = stage == DEBAND;
  job.settings.smooth = stage == NARROW_SMOOTH ? 2 : stage == WIDE_SMOOTH ? 26 : 0;
  job.settings.bevel = stage == BEVEL || stage == HEIGHT_BEVEL ? 30 : 0;
  job.settings.bevel_outline =
      stage == HEIGHT_BEVEL ? NFH_BEVEL_OUTLINE_HEIGHT : NFH_BEVEL_OUTLINE_ALPHA;
  job.settings.denoise = stage == DENOISE ? 0.5 : 0;
  job.settings.bevel_height = 20;
  if (stage == BANDS) {
    job.settings.detail_medium = 2;
    job.settings.detail_large = 0;
  }
  return nfh_render_job(&job, RGBA_FLOAT);
}

typedef struct {
  TestImage source, result;
} StageImages;

/* Both tests use them, so they are rendered once and never freed. */
static const StageImages *get_stage_images(Stage stage)
{
  static StageImages images[STAGE_COUNT];
  if (!images[stage].source.view.pixels) {
    images[stage].source = make_source(stage);
    images[stage].result = render_stage(&images[stage].source, stage, 1);
  }
  return &images[stage];
}

/* Moves the image's borders to its interior. */
static TestImage shift_cyclically(const TestImage *test_image)
{
  TestImage shifted = nfh_test_image_new(test_image->image.format, WIDTH, HEIGHT);
  EACH_PIXEL (shifted)
    for (int channel = 0; channel < test_image->image.format.channel_count; channel++)
      nfh_test_image_set_sample(&shifted, (x + 171) % WIDTH, (y + 149) % HEIGHT, channel,
                                nfh_test_image_get_sample(test_image, x, y, channel));
  return shifted;
}

static double get_max_angle_at_border(const TestImage *a, const TestImage *b)
{
  double max_angle = 0;
  EACH_PIXEL (*a)
    if (x == 0 || y == 0 || x == WIDTH - 1 || y == HEIGHT - 1)
      max_angle = fmax(
          max_angle, nfh_get_angle(nfh_get_normal_y_down(a, x, y), nfh_get_normal_y_down(b, x, y)));
  return max_angle;
}

/* Deband's patches lie elsewhere on the shifted tile. An 8-bit step would be 7 degrees. */
static void a_wrapped_tile_has_no_seam()
{
  for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
    const StageImages *images = get_stage_images(stage);
    TestImage source = shift_cyclically(&images->source),
              expected = shift_cyclically(&images->result);
    TestImage result = render_stage(&source, stage, 1);
    CHECK_NEAR(get_max_angle_at_border(&result, &expected), 0, stage == DEBAND ? 0.5 : 0.03);
    FREE(&result, &expected, &source);
  }
}

/* A preview without the stage is the baseline. */
static void a_preview_matches_the_downsampled_result()
{
  for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
    const StageImages *images = get_stage_images(stage);
    TestImage expected = nfh_test_image_downsample(&images->result, 2),
              downsampled = nfh_test_image_downsample(&images->source, 2);
    TestImage preview = render_stage(&downsampled, stage, 0.5),
              baseline = render_stage(&downsampled, STAGE_COUNT, 0.5);

    const double angle = nfh_get_rms_angle(&preview, &expected);
    const double baseline_angle = nfh_get_rms_angle(&baseline, &expected);
    printf("# %s: %.2f degrees, %.2f without it\n", stage_names[stage], angle, baseline_angle);
    CHECK(angle < baseline_angle / 2);
    FREE(&expected, &downsampled, &preview, &baseline);
  }
}

RUN_TESTS(TEST(a_wrapped_tile_has_no_seam), TEST(a_preview_matches_the_downsampled_result))
