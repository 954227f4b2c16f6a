/* The preview's render thread and tile cache, driven as the dialog drives them but without GIMP or
 * GTK, so that they run under the sanitizers. */
#include "check.h"
#include "io/thread-pool.h"
#include "test-image.h"
#include "tools/normal-from-height.h"
#include "viewer/renderer.h"

#include <string.h>

/* Three by two tiles, of which the cache holds two, so that readers race with eviction. */
constexpr int SOURCE_WIDTH = 520;
constexpr int SOURCE_HEIGHT = 270;
constexpr gsize CACHE_BYTES = (gsize)2 * 256 * 256;
constexpr int FRAME_SIZE = 48;

typedef struct {
  NfhImage image; /* reads `pixels`, and checks the thread */
  TestImage pixels;
  GThread *main_thread;
} Source;

typedef struct {
  Source sources[2];
  int source_index;
  NfhThreadPool *pool;
  NfhRenderer *renderer;
  NfhRenderRequest request;
  NfhRenderResult *last_frame;
} Fixture;

static void visit_source(const NfhImage *image, NfhAccess access, NfhRect area, NfhVisitor visitor,
                         void *context)
{
  const Source *source = (const Source *)image;
  CHECK(g_thread_self() == source->main_thread);
  source->pixels.image.visit(&source->pixels.image, access, area, visitor, context);
}

static void on_result(NfhRenderResult *result, gpointer data)
{
  Fixture *fixture = data;
  CHECK(result->status == NFH_OK);
  if (result->scene.quality == NFH_QUALITY_THUMBNAIL) {
    nfh_render_result_free(result);
    return;
  }
  g_clear_pointer(&fixture->last_frame, nfh_render_result_free);
  fixture->last_frame = result;
}

/* As when a layer has been painted on, or another one is read. */
static void replace_source(Fixture *fixture, int source_index)
{
  NfhTileCache **input = &fixture->request.inputs[NFH_INPUT_SOURCE];
  NfhTileCache *cache = nfh_tile_cache_new(&fixture->sources[source_index].image, CACHE_BYTES);
  if (*input && source_index == fixture->source_index)
    nfh_tile_cache_share_tiles(cache, *input, (NfhRect){0, 0, 10, 10});
  g_clear_pointer(input, nfh_tile_cache_close);
  *input = cache;
  fixture->source_index = source_index;
}

static void init_fixture(Fixture *fixture)
{
  *fixture = (Fixture){.pool = nfh_thread_pool_new(3, nullptr),
                       .request = {.tool = &nfh_tool_normal_from_height}};
  for (Source *source = fixture->sources; source < fixture->sources + 2; source++) {
    source->pixels = nfh_test_image_new_noise(GRAY_8, SOURCE_WIDTH, SOURCE_HEIGHT, 0);
    source->image = source->pixels.image;
    source->image.visit = visit_source;
    source->main_thread = g_thread_self();
  }
  fixture->renderer =
      nfh_renderer_new(nfh_thread_pool_get_executor(fixture->pool), on_result, fixture);
  replace_source(fixture, 0);
}

static void clear_fixture(Fixture *fixture)
{
  nfh_tile_cache_close(fixture->request.inputs[NFH_INPUT_SOURCE]);
  nfh_renderer_free(fixture->renderer);
  nfh_thread_pool_free(fixture->pool);
  g_clear_pointer(&fixture->last_frame, nfh_render_result_free);
  FREE(&fixture->sources[0].pixels, &fixture->sources[1].pixels);
}

static void send_random_request(Fixture *fixture)
{
  static const NfhView views[] = {NFH_VIEW_HEIGHT, NFH_VIEW_NORMALS, NFH_VIEW_LIT, NFH_VIEW_3D};
  NfhRenderRequest *request = &fixture->request;
  if (nfh_get_random_int(0, 3) == 0)
    replace_source(fixture, nfh_get_random_int(0, 1));
  request->settings = nfh_settings_make_default();
  request->settings.strength = nfh_get_random_int(1, 20);
  request->scene = nfh_scene_make_default(FRAME_SIZE, FRAME_SIZE);
  request->scene.view = views[nfh_get_random_int(0, 3)];
  request->scene.zoom = nfh_get_random_int(0, 1) ? 1 : 0.1;
  request->thumbnail_size = 16 * nfh_get_random_int(0, 1);
  nfh_renderer_request(fixture->renderer, request);
}

/* Varies a request's progress at the time that the next one cancels it. */
static void iterate_main_loop(Fixture *fixture, int iteration_count)
{
  for (int i = 0; i < iteration_count; i++) {
    if (!g_main_context_iteration(nullptr, FALSE))
      g_usleep(100);
    CHECK(nfh_renderer_get_progress(fixture->renderer) <= 1);
  }
}

static void check_last_frame(Fixture *fixture)
{
  while (nfh_renderer_is_busy(fixture->renderer) || g_main_context_pending(nullptr))
    iterate_main_loop(fixture, 1);

  uint32_t colors[FRAME_SIZE * FRAME_SIZE], normals[FRAME_SIZE * FRAME_SIZE];
  const NfhRenderRequest *request = &fixture->request;
  NfhPreview *preview = nfh_preview_new(nfh_isa_detect());
  nfh_preview_set_input(preview, NFH_INPUT_SOURCE,
                        &fixture->sources[fixture->source_index].pixels.image);
  CHECK(nfh_preview_render(preview, request->tool, &request->settings, &request->scene,
                           &(NfhFramebuffer){colors, normals}, nullptr) == NFH_OK);
  nfh_preview_free(preview);
  CHECK(fixture->last_frame &&
        memcmp(fixture->last_frame->frame.colors, colors, sizeof colors) == 0);
}

static void last_frame_matches_the_last_request()
{
  Fixture fixture;
  init_fixture(&fixture);
  for (int iteration = 0; iteration < nfh_get_iteration_count(6); iteration++) {
    for (int request_index = 0; request_index < 8; request_index++) {
      iterate_main_loop(&fixture, nfh_get_random_int(0, 30));
      send_random_request(&fixture);
    }
    check_last_frame(&fixture);
  }
  clear_fixture(&fixture);
}

static void closing_during_a_frame_leaves_no_pending_callback()
{
  for (int iteration = 0; iteration < nfh_get_iteration_count(8); iteration++) {
    Fixture fixture;
    init_fixture(&fixture);
    send_random_request(&fixture);
    iterate_main_loop(&fixture, 4 * iteration);
    clear_fixture(&fixture);
    CHECK(!g_main_context_pending(nullptr));
  }
}

RUN_TESTS(TEST(last_frame_matches_the_last_request),
          TEST(closing_during_a_frame_leaves_no_pending_callback))
