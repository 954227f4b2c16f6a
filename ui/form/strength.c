/* The strength's estimate, its unit conversion and its slider's range. */
#include "dialog.h"

#include "common/pixel-scale.h"
#include "export/source.h"
#include "form/controls.h"
#include "gegl/config.h"
#include "height/analysis/strength.h"

#include <math.h>

#define STATE_KEY "nfh-strength"

typedef struct {
  NfhDialog *dialog;
  GimpSpinScale *slider;
  double estimate_in_pixels;
  NfhFileInfo file_info;
  NfhSettings settings; /* at the last notification */
} Strength;

static double get_pixels_per_unit(const NfhDialog *dialog, NfhStrengthUnit unit)
{
  const NfhSettings settings = {.strength = 1, .strength_unit = unit};
  return nfh_settings_get_strength_in_pixels(&settings,
                                             MAX(gimp_drawable_get_width(dialog->drawables[0]), 1));
}

static int count_decimals(double strength)
{
  return strength > 0 && strength < 0.01 ? 6 : strength > 0 && strength < 1 ? 4 : 2;
}

/* Returns the number that the slider shows. */
static double round_strength(double strength)
{
  const double scale = pow(10, count_decimals(strength));
  return fmin(round(strength * scale) / scale, nfh_get_setting(NFH_SETTING_STRENGTH)->max);
}

static double convert_from_pixels(const NfhDialog *dialog, double pixels, NfhStrengthUnit unit)
{
  return round_strength(pixels / get_pixels_per_unit(dialog, unit));
}

static double get_estimate(const Strength *self)
{
  const NfhSettings settings = nfh_config_get_settings(self->dialog->config);
  return convert_from_pixels(self->dialog, self->estimate_in_pixels, settings.strength_unit);
}

/* The slider ends at a power of ten times 1, 2 or 5 that is well above the estimate. */
static void update_slider(Strength *self)
{
  const double strength = nfh_config_get_settings(self->dialog->config).strength;
  /* A preset may notify of another setting first. Reconfiguring the adjustment would then write the
   * slider's old value back to the config. */
  gtk_adjustment_set_value(gtk_spin_button_get_adjustment(GTK_SPIN_BUTTON(self->slider)), strength);
  const double min_limit = fmax(4 * get_estimate(self), 1e-4);
  const double power = pow(10, floor(log10(min_limit)));
  const double limit = power * (min_limit <= 2 * power ? 2 : min_limit <= 5 * power ? 5 : 10);
  double old_lower, old_limit;
  gimp_spin_scale_get_scale_limits(self->slider, &old_lower, &old_limit);
  /* A drag to the end of a range that a typed value has extended must not shrink it. */
  const double new_limit =
      gtk_widget_has_grab(GTK_WIDGET(self->slider)) ? old_limit : fmax(limit, strength);
  gimp_spin_scale_set_scale_limits(self->slider, 0,
                                   fmin(new_limit, nfh_get_setting(NFH_SETTING_STRENGTH)->max));
  gtk_spin_button_set_increments(GTK_SPIN_BUTTON(self->slider), limit / 100, limit / 10);
  gtk_spin_button_set_digits(GTK_SPIN_BUTTON(self->slider), count_decimals(strength));
}

/* A source that cannot be read keeps the previous estimate; the preview reports the error. */
static void compute_estimate(Strength *self)
{
  const NfhDialog *dialog = self->dialog;
  NfhSettings settings = nfh_config_get_settings(dialog->config);
  settings.strength_unit = NFH_UNIT_PIXELS;
  g_auto(NfhDrawableSource) source = {};
  NfhStrengthEstimate estimate;
  if (!nfh_dialog_open_source(dialog, &source) ||
      nfh_estimate_strength(&source.pixels.image, &settings, 0, nullptr, &estimate) != NFH_OK)
    return;

  const bool is_in_meters = estimate.is_in_meters || self->file_info.meters_per_unit > 0;
  gtk_widget_set_visible(nfh_dialog_get_widget(dialog, "pixel-scale"),
                         is_in_meters || settings.pixel_aspect != 1);
  NfhSourceOptions options = {};
  g_object_get(dialog->config, "meters-per-pixel", &options.meters_per_pixel, nullptr);
  const bool has_true_slope = is_in_meters && options.meters_per_pixel > 0 &&
                              nfh_source_resolve_strength(&source.pixels.image, &self->file_info,
                                                          &options, nullptr, &settings, nullptr);
  self->estimate_in_pixels = has_true_slope ? settings.strength : estimate.strength;
  update_slider(self);
}

void nfh_strength_apply_estimate(NfhDialog *dialog)
{
  Strength *self = g_object_get_data(G_OBJECT(dialog->window), STATE_KEY);
  if (!self)
    return;
  compute_estimate(self);
  g_object_set(dialog->config, "strength", get_estimate(self), nullptr);
}

void nfh_strength_reset(NfhDialog *dialog)
{
  const Strength *self = g_object_get_data(G_OBJECT(dialog->window), STATE_KEY);
  if (!self)
    return;
  g_object_set(dialog->config, "meters-per-pixel", self->file_info.meters_per_pixel, nullptr);
  nfh_config_set_pixel_aspect(dialog->config, &self->file_info);
  nfh_strength_apply_estimate(dialog);
}

/* A strength that is still the estimate follows it. Fitted weights have several times the contrast
 * of luminance, so on the change to them any other strength that would be too steep is scaled. */
static void update_for_source(Strength *self, const NfhSettings *settings, bool may_set_strength)
{
  const double old_estimate = get_estimate(self);
  compute_estimate(self);
  const double estimate = get_estimate(self);
  if (!may_set_strength)
    return;
  if (settings->strength == old_estimate)
    g_object_set(self->dialog->config, "strength", estimate, nullptr);
  else if (settings->source == NFH_SOURCE_WEIGHTS &&
           fmin(old_estimate, settings->strength) > 2 * estimate)
    g_object_set(self->dialog->config, "strength",
                 round_strength(settings->strength * estimate / old_estimate), nullptr);
}

static void on_config_changed(Strength *self, const GParamSpec *property)
{
  const NfhSettings old_settings = self->settings;
  const NfhSettings settings = self->settings = nfh_config_get_settings(self->dialog->config);
  /* A preset or an undo step brings its own strength. */
  const bool has_new_strength = settings.strength != old_settings.strength ||
                                settings.strength_unit != old_settings.strength_unit;
  /* The end of a stroke that has refined the weights notifies of `source` too. */
  if (settings.source != old_settings.source || g_str_equal(property->name, "source"))
    update_for_source(self, &settings, !has_new_strength);
  if (has_new_strength)
    update_slider(self);
}

static void on_sample_merged_changed(Strength *self)
{
  const NfhSettings settings = nfh_config_get_settings(self->dialog->config);
  update_for_source(self, &settings, true);
}

/* "changed" precedes the binding's update, so the config has the old unit only if the user chose
 * the new one. A preset or an undo step brings its own number. */
static void on_unit_changed(GtkComboBox *combo, Strength *self)
{
  NfhSettings settings = nfh_config_get_settings(self->dialog->config);
  const int unit = gtk_combo_box_get_active(combo);
  if (unit == settings.strength_unit)
    return;
  const double pixels =
      settings.strength * get_pixels_per_unit(self->dialog, settings.strength_unit);
  settings.strength = convert_from_pixels(self->dialog, pixels, unit);
  settings.strength_unit = unit;
  nfh_config_set_settings(self->dialog->config, &settings);
}

/* The procedure would replace the strength with one that follows from meters-per-pixel. */
static void on_window_destroyed(Strength *self)
{
  g_signal_handlers_disconnect_by_data(self->dialog->config, self);
  g_object_set(self->dialog->config, "meters-per-pixel", 0.0, nullptr);
}

void nfh_strength_attach(NfhDialog *dialog)
{
  gtk_widget_hide(nfh_dialog_get_widget(dialog, "pixel-scale"));
  GtkWidget *button = nfh_dialog_get_widget(dialog, "estimate-strength");
  gtk_widget_set_visible(button, dialog->drawables != nullptr);
  if (!dialog->drawables)
    return;

  Strength *self = g_new(Strength, 1);
  *self = (Strength){.dialog = dialog,
                     .slider = nfh_box_get_control(nfh_dialog_get_widget(dialog, "strength")),
                     .estimate_in_pixels = nfh_get_setting(NFH_SETTING_STRENGTH)->default_value,
                     .file_info = nfh_probe_imported_file(dialog->image)};
  g_object_set(dialog->config, "meters-per-pixel", self->file_info.meters_per_pixel, nullptr);
  g_object_set_data_full(G_OBJECT(dialog->window), STATE_KEY, self, g_free);
  gimp_spin_scale_set_scale_limits(
      nfh_box_get_control(nfh_dialog_get_widget(dialog, "meters-per-pixel")), 0, 100);
  if (dialog->has_default_settings)
    nfh_strength_reset(dialog);
  else
    compute_estimate(self);

  g_signal_connect_swapped(button, "clicked", G_CALLBACK(nfh_strength_apply_estimate), dialog);
  g_signal_connect(nfh_box_get_control(nfh_dialog_get_widget(dialog, "strength-unit")), "changed",
                   G_CALLBACK(on_unit_changed), self);
  self->settings = nfh_config_get_settings(dialog->config);
  g_object_connect(dialog->config, "swapped-signal::notify", on_config_changed, self,
                   "swapped-signal::notify::sample-merged", on_sample_merged_changed, self,
                   "swapped-signal::notify::meters-per-pixel", nfh_strength_apply_estimate, dialog,
                   nullptr);
  g_signal_connect_swapped(dialog->window, "destroy", G_CALLBACK(on_window_destroyed), self);
  update_slider(self);
}
