/* Every setting of every tool. Procedures, the operation, dialogs, presets and the command line all
 * derive from the table in table.c. */
#pragma once

#include "settings/choices.h"

#include <stddef.h>

/* Numbers are doubles, and booleans and choices are ints, so that the table can address them. */
typedef struct {
  double strength;
  int strength_unit; /* NfhStrengthUnit */
  int source;        /* NfhHeightChannel */
  int invert;
  int kernel;     /* NfhGradientOperator */
  int convention; /* NfhConvention */
  int flip_x;
  int edges;   /* NfhEdgeMode */
  int packing; /* NfhPacking */
  int alpha;   /* NfhAlphaMode */
  int deband;
  double smooth;
  double detail_fine, detail_medium, detail_large, detail_size;
  double bevel, bevel_height;
  int bevel_profile; /* NfhBevelProfile */
  double cell_width, cell_height;
  int source_convention; /* NfhSourceConvention */
  int source_packing;    /* NfhSourcePacking */
  double slope_scale;
  int normalize;
  double amount, repeat;
  int detail_type;       /* NfhDetailType */
  int detail_convention; /* NfhDetailConvention */
  int map;               /* NfhOcclusionMapType */
  double radius;
  double weight_red;
  double weight_green;
  double weight_blue;
  double weight_offset;
  int source_alpha; /* NfhSourceAlpha */
  double denoise;
  int bevel_outline; /* NfhBevelOutline */
  double bevel_threshold;
  double intensity;
  double roughness;
  double roughness_cavity;
  double roughness_detail;
  double metallic;
  double first_light_azimuth;
  int light_order; /* NfhLightOrder */
  double light_elevation;
  int align;
  double pixel_aspect;
} NfhSettings;

typedef enum {
  NFH_SETTING_STRENGTH,
  NFH_SETTING_STRENGTH_UNIT,
  NFH_SETTING_SOURCE,
  NFH_SETTING_INVERT,
  NFH_SETTING_KERNEL,
  NFH_SETTING_CONVENTION,
  NFH_SETTING_FLIP_X,
  NFH_SETTING_EDGES,
  NFH_SETTING_PACKING,
  NFH_SETTING_ALPHA,
  NFH_SETTING_DEBAND,
  NFH_SETTING_SMOOTH,
  NFH_SETTING_DETAIL_FINE,
  NFH_SETTING_DETAIL_MEDIUM,
  NFH_SETTING_DETAIL_LARGE,
  NFH_SETTING_DETAIL_SIZE,
  NFH_SETTING_BEVEL,
  NFH_SETTING_BEVEL_HEIGHT,
  NFH_SETTING_BEVEL_PROFILE,
  NFH_SETTING_CELL_WIDTH,
  NFH_SETTING_CELL_HEIGHT,
  NFH_SETTING_SOURCE_CONVENTION,
  NFH_SETTING_SOURCE_PACKING,
  NFH_SETTING_SLOPE_SCALE,
  NFH_SETTING_NORMALIZE,
  NFH_SETTING_AMOUNT,
  NFH_SETTING_REPEAT,
  NFH_SETTING_DETAIL_TYPE,
  NFH_SETTING_DETAIL_CONVENTION,
  NFH_SETTING_MAP,
  NFH_SETTING_RADIUS,
  NFH_SETTING_WEIGHT_RED,
  NFH_SETTING_WEIGHT_GREEN,
  NFH_SETTING_WEIGHT_BLUE,
  NFH_SETTING_WEIGHT_OFFSET,
  NFH_SETTING_SOURCE_ALPHA,
  NFH_SETTING_DENOISE,
  NFH_SETTING_BEVEL_OUTLINE,
  NFH_SETTING_BEVEL_THRESHOLD,
  NFH_SETTING_INTENSITY,
  NFH_SETTING_ROUGHNESS,
  NFH_SETTING_ROUGHNESS_CAVITY,
  NFH_SETTING_ROUGHNESS_DETAIL,
  NFH_SETTING_METALLIC,
  NFH_SETTING_FIRST_LIGHT_AZIMUTH,
  NFH_SETTING_LIGHT_ORDER,
  NFH_SETTING_LIGHT_ELEVATION,
  NFH_SETTING_ALIGN,
  NFH_SETTING_PIXEL_ASPECT,
  NFH_SETTING_END,
} NfhSettingId;

typedef enum {
  NFH_SETTING_TYPE_DOUBLE,
  NFH_SETTING_TYPE_INT,
  NFH_SETTING_TYPE_BOOLEAN,
  NFH_SETTING_TYPE_CHOICE,
} NfhSettingType;

typedef struct {
  const char *name;
  const char *label;
} NfhChoice;

typedef struct {
  const char *name;
  const char *label; /* may have a mnemonic */
  const char *help;
  size_t offset; /* in NfhSettings */
  NfhSettingType type;
  bool is_length; /* in pixels, so it scales with a preview */
  double default_value;
  double min, max;
  double soft_min, soft_max;
  const NfhChoice *choices; /* in the order of their values, terminated by a null name */
} NfhSetting;

const NfhSetting *nfh_get_setting(NfhSettingId id);
int nfh_setting_count_choices(const NfhSetting *setting);

bool nfh_setting_accepts_value(const NfhSetting *setting, double value);

/* Any type of setting as a double. Set only a value that the setting accepts. */
double nfh_setting_get_value(const NfhSetting *setting, const NfhSettings *settings);
void nfh_setting_set_value(const NfhSetting *setting, NfhSettings *settings, double value);

NfhSettings nfh_settings_make_default(void);
bool nfh_settings_are_valid(const NfhSettings *settings);
bool nfh_settings_are_equal(const NfhSettings *a, const NfhSettings *b);

/* Copies only the settings in `ids`, which is terminated by NFH_SETTING_END. */
void nfh_settings_copy(NfhSettings *destination, const NfhSettings *source,
                       const NfhSettingId *ids);

/* Scales the lengths for an image whose size is multiplied by `scale`. */
void nfh_settings_scale(NfhSettings *settings, double scale);

/* The height of white above black, in pixels, on an image of this width. */
double nfh_settings_get_strength_in_pixels(const NfhSettings *settings, int width);

/* Whether the result carries data in alpha, so that the target must have that channel. */
bool nfh_settings_need_alpha(const NfhSettings *settings);
