#include "preview-fixture.h"

#include "check.h"

#include "tools/normal-from-height.h"

#include <stdlib.h>

PreviewFixture *nfh_fixture_new(TestImage source, const NfhTool *tool, NfhIsa isa)
{
  PreviewFixture *fixture = calloc(1, sizeof *fixture);
  if (!fixture)
    abort();
  fixture->source = source;
  fixture->preview = nfh_preview_new(isa);
  fixture->tool = tool ? tool : &nfh_tool_normal_from_height;
  fixture->settings = nfh_settings_make_default();
  fixture->scene = nfh_scene_make_default(FRAME_SIZE, FRAME_SIZE);
  nfh_preview_set_input(fixture->preview, NFH_INPUT_SOURCE, &fixture->source.image);
  return fixture;
}

void nfh_fixture_free(PreviewFixture *fixture)
{
  nfh_preview_free(fixture->preview);
  FREE(&fixture->source);
  free(fixture);
}

NfhStatus nfh_fixture_try_render(PreviewFixture *fixture, const NfhExecutor *executor)
{
  const NfhFramebuffer frame = {fixture->frame.colors, fixture->frame.normals};
  return nfh_preview_render(fixture->preview, fixture->tool, &fixture->settings, &fixture->scene,
                            &frame, executor);
}

Framebuffer nfh_fixture_render(PreviewFixture *fixture)
{
  CHECK(nfh_fixture_try_render(fixture, nullptr) == NFH_OK);
  return fixture->frame;
}

int nfh_frame_get_sample(const Framebuffer *frame, int x, int y, int channel)
{
  return frame->colors[y * FRAME_SIZE + x] >> (channel == 3 ? 24 : 16 - 8 * channel) & 255;
}

static int get_sample_difference(const Framebuffer *a, const Framebuffer *b, int index)
{
  return abs(nfh_frame_get_sample(a, index / 4, 0, index % 4) -
             nfh_frame_get_sample(b, index / 4, 0, index % 4));
}

double nfh_frame_get_mean_difference(const Framebuffer *a, const Framebuffer *b)
{
  double sum = 0;
  for (int index = 0; index < 4 * FRAME_PIXEL_COUNT; index++)
    sum += get_sample_difference(a, b, index);
  return sum / (4 * FRAME_PIXEL_COUNT);
}

int nfh_frame_get_max_difference(const Framebuffer *a, const Framebuffer *b)
{
  int max_difference = 0;
  for (int index = 0; index < 4 * FRAME_PIXEL_COUNT; index++)
    max_difference = nfh_max(max_difference, get_sample_difference(a, b, index));
  return max_difference;
}

TestImage nfh_make_dome(NfhPixelFormat format, int size)
{
  TestImage image = nfh_test_image_new(format, size, size);
  EACH_PIXEL (image) {
    const double radius = hypot(2 * (x + 0.5) / size - 1, 2 * (y + 0.5) / size - 1);
    nfh_test_image_set_gray(&image, x, y, fmax(0, 1 - radius * radius), 1);
  }
  return image;
}
