/* The built-in material presets. */
#include "height-fixtures.h"

#include "presets/presets.h"

static void load_preset(const char *name, NfhSettings *settings)
{
  CHECK(nfh_presets_load("no-such-profile", name, settings, nullptr));
}

static const char *const material_names[] = {"8-bit height map", "Brick",  "Fabric", "Photo",
                                             "Pixel art",        "Sprite", "Stone"};

static void a_material_preset_replaces_any_other_and_keeps_the_channel_weights()
{
  NfhSettings fitted = nfh_settings_make_default();
  fitted.source = NFH_SOURCE_WEIGHTS;
  fitted.weight_red = 7;
  fitted.weight_offset = -2;
  for (size_t i = 0; i < G_N_ELEMENTS(material_names); i++) {
    NfhSettings expected = fitted;
    load_preset(material_names[i], &expected);
    CHECK(expected.source == NFH_SOURCE_WEIGHTS && expected.weight_red == 7 &&
          expected.weight_offset == -2);
    for (size_t previous = 0; previous < G_N_ELEMENTS(material_names); previous++) {
      NfhSettings settings = fitted;
      load_preset(material_names[previous], &settings);
      load_preset(material_names[i], &settings);
      CHECK(nfh_settings_are_equal(&settings, &expected));
    }
  }
}

static void the_sprite_presets_bevel_a_sprite_at_the_border()
{
  TestImage source = nfh_draw_surface(RGBA_8, 16, 16, nfh_evaluate_flat, nullptr);
  for (int i = 0; i < 2; i++) {
    NfhJob job = nfh_make_default_job(&source);
    load_preset(i == 0 ? "Sprite" : "Pixel art", &job.settings);
    TestImage result = nfh_render_job(&job, RGB_FLOAT);
    CHECK(nfh_get_normal_y_down(&result, 8, 15).y > 0.5);
    FREE(&result);
  }
  FREE(&source);
}

RUN_TESTS(TEST(a_material_preset_replaces_any_other_and_keeps_the_channel_weights),
          TEST(the_sprite_presets_bevel_a_sprite_at_the_border))
