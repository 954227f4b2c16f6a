/* The previews of the tools other than the main one. */
#include "height-fixtures.h"
#include "preview-fixture.h"

#include "preview/texture-sources.h"

static TestImage render_dome_normals(int size, NfhConvention convention, NfhPacking packing)
{
  TestImage dome = nfh_make_dome(GRAY_16, size);
  NfhJob job = nfh_make_default_job(&dome);
  job.settings.strength = size / 4.0;
  job.settings.convention = convention;
  job.settings.packing = packing;
  const TestImage normals = nfh_render_job(&job, RGBA_8);
  FREE(&dome);
  return normals;
}

static void a_downsampled_map_is_lit_with_the_detected_convention_and_packing()
{
  const NfhTool *const tools[] = {&nfh_tool_adjust, &nfh_tool_combine};
  TestImage flat = nfh_test_image_new(GRAY_8, 8, 8);
  for (int choice = 0; choice < 8; choice++) {
    const NfhConvention convention = choice & 1;
    const NfhPacking packing = choice & 2 ? NFH_PACKING_DXT5NM : NFH_PACKING_XYZ;
    PreviewFixture *fixture =
        nfh_fixture_new(render_dome_normals(2 * FRAME_SIZE, convention, packing), tools[choice / 4],
                        nfh_isa_detect());
    nfh_preview_set_input(fixture->preview, NFH_INPUT_DETAIL, &flat.image);
    fixture->scene.zoom = 0.5;
    fixture->scene.light_x = 0;
    fixture->scene.light_y = 0.8;
    const Framebuffer frame = nfh_fixture_render(fixture);
    CHECK(nfh_frame_get_sample(&frame, 36, 10, 1) > nfh_frame_get_sample(&frame, 36, 61, 1) + 80);
    CHECK(nfh_preview_get_report(fixture->preview)->analysis.source.convention ==
          NFH_SOURCE_CONVENTION_OPENGL + convention);
    nfh_fixture_free(fixture);
  }
  FREE(&flat);
}

static void a_tool_error_is_returned_until_its_cause_is_removed()
{
  PreviewFixture *fixture =
      nfh_fixture_new(render_dome_normals(64, 0, 0), &nfh_tool_combine, nfh_isa_detect());
  CHECK(nfh_fixture_try_render(fixture, nullptr) == NFH_NO_DETAIL);
  nfh_preview_set_input(fixture->preview, NFH_INPUT_DETAIL, &fixture->source.image);
  CHECK(nfh_fixture_try_render(fixture, nullptr) == NFH_OK);
  CHECK(nfh_preview_get_report(fixture->preview)->settings.detail_type == NFH_DETAIL_NORMAL);
  nfh_fixture_free(fixture);
}

static void occlusion_darkens_the_shaded_views_unless_it_is_disabled()
{
  PreviewFixture *fixture = nfh_fixture_new(nfh_test_image_new_noise(GRAY_8, 72, 72, 0),
                                            &nfh_tool_occlusion, nfh_isa_detect());
  for (NfhView view = NFH_VIEW_LIT; view <= NFH_VIEW_3D; view++) {
    fixture->scene.view = view;
    fixture->scene.occlusion = true;
    const Framebuffer occluded = nfh_fixture_render(fixture);
    fixture->scene.occlusion = false;
    const Framebuffer unoccluded = nfh_fixture_render(fixture);
    CHECK(nfh_frame_get_mean_difference(&occluded, &unoccluded) > 3);
    for (int x = 0; x < FRAME_SIZE; x++)
      CHECK(nfh_frame_get_sample(&occluded, x, 30, 1) <=
            nfh_frame_get_sample(&unoccluded, x, 30, 1));
  }
  nfh_fixture_free(fixture);
}

static void a_material_shows_its_occlusion_and_roughness_as_the_tools_render_them()
{
  PreviewFixture *fixture =
      nfh_fixture_new(nfh_test_image_new_noise(GRAY_16, FRAME_SIZE, FRAME_SIZE, 0),
                      &nfh_tool_roughness, nfh_isa_detect());
  fixture->settings.smooth = 2;
  fixture->settings.strength = 30;
  fixture->settings.roughness = 0.2;
  for (NfhView view = NFH_VIEW_OCCLUSION; view <= NFH_VIEW_ROUGHNESS; view++) {
    NfhJob job =
        nfh_job_make_default(view == NFH_VIEW_OCCLUSION ? &nfh_tool_occlusion : &nfh_tool_roughness,
                             &fixture->source.image);
    job.settings = fixture->settings;
    TestImage expected = nfh_render_job(&job, GRAY_8);
    fixture->scene.view = view;
    const Framebuffer frame = nfh_fixture_render(fixture);
    CHECK(nfh_tool_has_view(&nfh_tool_roughness, view));
    EACH_PIXEL (expected)
      CHECK(nfh_frame_get_sample(&frame, x, y, 0) ==
            lround(255 * nfh_test_image_get_sample(&expected, x, y, 0)));
    FREE(&expected);
  }
  nfh_fixture_free(fixture);
}

static void a_material_is_shaded_with_its_own_roughness_and_metallic()
{
  for (NfhView view = NFH_VIEW_LIT; view <= NFH_VIEW_3D; view++) {
    PreviewFixture *plain = nfh_fixture_new(nfh_make_dome(GRAY_16, 64), nullptr, nfh_isa_detect());
    PreviewFixture *material =
        nfh_fixture_new(nfh_make_dome(GRAY_16, 64), &nfh_tool_roughness, nfh_isa_detect());
    plain->scene.view = material->scene.view = view;
    material->scene.occlusion = false;
    material->settings.roughness_cavity = material->settings.roughness_detail = 0;
    const Framebuffer dielectric = nfh_fixture_render(plain);
    plain->scene.roughness = material->settings.roughness = 0.25;
    plain->scene.metallic = material->settings.metallic = 1;
    const Framebuffer expected = nfh_fixture_render(plain), frame = nfh_fixture_render(material);
    CHECK(nfh_frame_get_max_difference(&frame, &expected) <= 1);
    CHECK(nfh_frame_get_mean_difference(&frame, &dielectric) > 10);
    nfh_fixture_free(plain);
    nfh_fixture_free(material);
  }
}

static void photos_are_downsampled_together()
{
  constexpr int size = 2 * FRAME_SIZE;
  TestImage shots[4];
  for (int i = 0; i < 4; i++) {
    shots[i] = nfh_test_image_new(GRAY_FLOAT, size, size);
    EACH_PIXEL (shots[i])
      nfh_test_image_set_sample(&shots[i], x, y, 0,
                                0.5 + 0.2 * cos(TAU * i / 4) * sin(TAU * x / 36) +
                                    0.1 * sin(TAU * i / 4) * sin(TAU * y / 48));
  }
  const NfhImage *images[] = {&shots[0].image, &shots[1].image, &shots[2].image, &shots[3].image};
  NfhJob job = nfh_job_make_default(&nfh_tool_normal_from_photos, images[0]);
  job.shots = images;
  job.shot_count = 4;
  TestImage result = nfh_render_job(&job, RGB_FLOAT),
            expected = nfh_test_image_downsample(&result, 2);

  PreviewFixture *fixture = nfh_fixture_new(shots[0], job.tool, nfh_isa_detect());
  CHECK(nfh_fixture_try_render(fixture, nullptr) == NFH_INVALID_SHOT_COUNT);
  for (int i = 1; i < 4; i++)
    nfh_preview_set_input(fixture->preview, NFH_INPUT_SOURCE + i, images[i]);
  fixture->scene.view = NFH_VIEW_NORMALS;
  fixture->scene.zoom = 0.5;
  const Framebuffer frame = nfh_fixture_render(fixture);
  EACH_PIXEL (expected)
    for (int channel = 0; channel < 3; channel++)
      CHECK_NEAR(nfh_frame_get_sample(&frame, x, y, channel),
                 255 * nfh_test_image_get_sample(&expected, x, y, channel), 2);
  nfh_fixture_free(fixture);
  FREE(&shots[1], &shots[2], &shots[3], &result, &expected);
}

static void visit_zeros(const NfhImage *image, NfhAccess access, NfhRect area, NfhVisitor visitor,
                        void *context)
{
  static uint8_t row[16384];
  visitor(&(NfhImageView){area, row, 0}, context);
}

/* A stub for the integration, which allocates in proportion to the source. */
static NfhStatus check_source_size(NfhPlan *plan, const NfhExecutor *executor)
{
  CHECK(plan->job.source->width == 4100 && plan->job.scale == 0.5);
  return NFH_CANCELLED;
}

static void a_global_tool_gets_at_most_8192_squared_pixels_even_at_zoom_1()
{
#ifdef NFH_HAS_FFT
  CHECK(nfh_tool_height_from_normal.is_global);
#endif
  NfhTool tool = {
      .id = NFH_TOOL_HEIGHT_FROM_NORMAL, .is_global = true, .prepare = check_source_size};
  tool.textures.normals = &tool;
  const NfhImage source = {GRAY_8, 8200, 8200, visit_zeros};
  PreviewFixture *fixture =
      nfh_fixture_new(nfh_test_image_new(GRAY_8, 1, 1), &tool, nfh_isa_detect());
  nfh_preview_set_input(fixture->preview, NFH_INPUT_SOURCE, &source);
  CHECK(nfh_fixture_try_render(fixture, nullptr) == NFH_CANCELLED);
  nfh_fixture_free(fixture);
}

RUN_TESTS(TEST(a_material_shows_its_occlusion_and_roughness_as_the_tools_render_them),
          TEST(a_material_is_shaded_with_its_own_roughness_and_metallic),
          TEST(photos_are_downsampled_together),
          TEST(a_global_tool_gets_at_most_8192_squared_pixels_even_at_zoom_1),
          TEST(a_downsampled_map_is_lit_with_the_detected_convention_and_packing),
          TEST(a_tool_error_is_returned_until_its_cause_is_removed),
          TEST(occlusion_darkens_the_shaded_views_unless_it_is_disabled))
