/* The name, range, default and help text of each setting. */
#include "settings/settings.h"

#include "base/status.h"

/* The values that XCF files store. */
static_assert(NFH_UNIT_PIXELS == 0 && NFH_UNIT_PERCENT == 1);
static_assert(NFH_SOURCE_LUMINANCE == 0 && NFH_SOURCE_AVERAGE == 1 && NFH_SOURCE_VALUE == 2 &&
              NFH_SOURCE_RED == 3 && NFH_SOURCE_GREEN == 4 && NFH_SOURCE_BLUE == 5 &&
              NFH_SOURCE_ALPHA == 6 && NFH_SOURCE_WEIGHTS == 7 && NFH_SOURCE_RGB24 == 8 &&
              NFH_SOURCE_TERRARIUM == 9 && NFH_SOURCE_TERRAIN_RGB == 10);
static_assert(NFH_KERNEL_SOBEL == 0 && NFH_KERNEL_SCHARR == 1 && NFH_KERNEL_PREWITT == 2 &&
              NFH_KERNEL_CENTRAL == 3);
static_assert(NFH_CONVENTION_OPENGL == 0 && NFH_CONVENTION_DIRECTX == 1);
static_assert(NFH_EDGES_AUTO == 0 && NFH_EDGES_EXTEND == 1 && NFH_EDGES_CLAMP == 2 &&
              NFH_EDGES_WRAP == 3 && NFH_EDGES_WRAP_X == 4 && NFH_EDGES_WRAP_Y == 5);
static_assert(NFH_PACKING_XYZ == 0 && NFH_PACKING_FULL_Z == 1 && NFH_PACKING_XY == 2 &&
              NFH_PACKING_DXT5NM == 3);
static_assert(NFH_ALPHA_KEEP == 0 && NFH_ALPHA_HEIGHT == 1 && NFH_ALPHA_OPAQUE == 2);
static_assert(NFH_BEVEL_ROUND == 0 && NFH_BEVEL_LINEAR == 1 && NFH_BEVEL_SMOOTH == 2);
static_assert(NFH_SOURCE_ALPHA_COVERAGE == 0 && NFH_SOURCE_ALPHA_IGNORE == 1);
static_assert(NFH_BEVEL_OUTLINE_ALPHA == 0 && NFH_BEVEL_OUTLINE_ALPHA_AND_BORDER == 1 &&
              NFH_BEVEL_OUTLINE_HEIGHT == 2);

#define FIELD(field, field_type) .offset = offsetof(NfhSettings, field), .type = (field_type)
#define BOOLEAN(field) FIELD(field, NFH_SETTING_TYPE_BOOLEAN)
#define CHOICE(field, list) FIELD(field, NFH_SETTING_TYPE_CHOICE), .choices = (list)
#define RANGE(value, low, high) .default_value = (value), .min = (low), .max = (high)
#define SOFT_RANGE(low, high) .soft_min = (low), .soft_max = (high)
#define DOUBLE(field, value, low, high)                                                            \
  FIELD(field, NFH_SETTING_TYPE_DOUBLE), RANGE(value, low, high)
#define LENGTH(field, value, low, high) DOUBLE(field, value, low, high), .is_length = true
#define INT_LENGTH(field, value, low, high)                                                        \
  FIELD(field, NFH_SETTING_TYPE_INT), RANGE(value, low, high), .is_length = true

static const NfhChoice units[] = {
    {"pixels", NFH_TEXT("Pixels")},
    {"percent", NFH_TEXT("Percent of width")},
    {},
};

static const NfhChoice sources[] = {
    {"luminance", NFH_TEXT("Luminance")},
    {"average", NFH_TEXT("Average of RGB")},
    {"value", NFH_TEXT("Maximum of RGB")},
    {"red", NFH_TEXT("Red")},
    {"green", NFH_TEXT("Green")},
    {"blue", NFH_TEXT("Blue")},
    {"alpha", NFH_TEXT("Alpha")},
    {"weights", NFH_TEXT("Weighted RGB")},
    {"rgb24", NFH_TEXT("24-bit RGB")},
    {"terrarium", NFH_TEXT("Terrarium (meters)")},
    {"terrain-rgb", NFH_TEXT("Terrain-RGB (meters)")},
    {},
};

static const NfhChoice kernels[] = {
    {"sobel", NFH_TEXT("Sobel")},
    {"scharr", NFH_TEXT("Scharr (roundest)")},
    {"prewitt", NFH_TEXT("Prewitt (softest)")},
    {"central", NFH_TEXT("Central (sharpest)")},
    {},
};

static const NfhChoice conventions[] = {
    {"opengl", NFH_TEXT("OpenGL (Unity, Godot, Blender)")},
    {"directx", NFH_TEXT("DirectX (Unreal, 3ds Max, Source)")},
    {},
};

static const NfhChoice edges[] = {
    {"auto", NFH_TEXT("Automatic")},
    {"extend", NFH_TEXT("Continue the slope")},
    {"clamp", NFH_TEXT("Repeat the border")},
    {"wrap", NFH_TEXT("Wrap (tiling)")},
    {"wrap-x", NFH_TEXT("Wrap left and right")},
    {"wrap-y", NFH_TEXT("Wrap top and bottom")},
    {},
};

static const NfhChoice packings[] = {
    {"xyz", NFH_TEXT("XYZ (standard)")},
    {"full-z", NFH_TEXT("Full-range Z")},
    {"xy", NFH_TEXT("XY only (BC5)")},
    {"dxt5nm", NFH_TEXT("DXT5nm (X in alpha)")},
    {},
};

static const NfhChoice alphas[] = {
    {"keep", NFH_TEXT("Keep")},
    {"height", NFH_TEXT("Height")},
    {"opaque", NFH_TEXT("Opaque")},
    {},
};

static const NfhChoice bevel_profiles[] = {
    {"round", NFH_TEXT("Round")},
    {"linear", NFH_TEXT("Linear")},
    {"smooth", NFH_TEXT("Smooth")},
    {},
};

static const NfhChoice source_conventions[] = {
    {"auto", NFH_TEXT("Automatic")},
    {"opengl", NFH_TEXT("OpenGL (green up)")},
    {"directx", NFH_TEXT("DirectX (green down)")},
    {},
};

static const NfhChoice source_packings[] = {
    {"auto", NFH_TEXT("Automatic")},
    {"xyz", NFH_TEXT("XYZ (standard)")},
    {"full-z", NFH_TEXT("Full-range Z")},
    {"xy", NFH_TEXT("XY only (BC5)")},
    {"dxt5nm", NFH_TEXT("DXT5nm (X in alpha)")},
    {"labpbr", NFH_TEXT("LabPBR (XY, data in blue)")},
    {},
};

static const NfhChoice detail_types[] = {
    {"auto", NFH_TEXT("Automatic")},
    {"normal", NFH_TEXT("Normal map")},
    {"height", NFH_TEXT("Height map")},
    {},
};

static const NfhChoice detail_conventions[] = {
    {"auto", NFH_TEXT("Automatic")},
    {"opengl", NFH_TEXT("OpenGL (green up)")},
    {"directx", NFH_TEXT("DirectX (green down)")},
    {"base", NFH_TEXT("Same as the base")},
    {},
};

static const NfhChoice maps[] = {
    {"ambient-occlusion", NFH_TEXT("Ambient occlusion")},
    {"cavity", NFH_TEXT("Cavity")},
    {"curvature", NFH_TEXT("Curvature")},
    {},
};

static const NfhChoice source_alphas[] = {
    {"coverage", NFH_TEXT("Transparency")},
    {"ignore", NFH_TEXT("Data (ignore)")},
    {},
};

static const NfhChoice bevel_outlines[] = {
    {"alpha", NFH_TEXT("Alpha")},
    {"alpha-and-border", NFH_TEXT("Alpha and border")},
    {"height", NFH_TEXT("Height threshold")},
    {},
};

static const NfhChoice light_orders[] = {
    {"counterclockwise", NFH_TEXT("Counterclockwise")},
    {"clockwise", NFH_TEXT("Clockwise")},
    {},
};

static const NfhSetting table[NFH_SETTING_END] = {
    [NFH_SETTING_STRENGTH] = {"strength", NFH_TEXT("_Strength"),
                              NFH_TEXT("Height of white above black"),
                              DOUBLE(strength, 8, 0, 100000), SOFT_RANGE(0, 100)},
    [NFH_SETTING_STRENGTH_UNIT] = {"strength-unit", NFH_TEXT("Strength _unit"),
                                   NFH_TEXT("Pixels, or percent of the layer's width, which gives "
                                            "the same look at any resolution"),
                                   CHOICE(strength_unit, units)},
    [NFH_SETTING_SOURCE] = {"source", NFH_TEXT("Height _from"),
                            NFH_TEXT("Which of a pixel's raw values give its height"),
                            CHOICE(source, sources)},
    [NFH_SETTING_INVERT] = {"invert", NFH_TEXT("_Invert height"),
                            NFH_TEXT("Black is high and white is low"), BOOLEAN(invert)},
    [NFH_SETTING_KERNEL] = {"kernel", NFH_TEXT("_Kernel"),
                            NFH_TEXT("How slopes are measured; all give the same strength"),
                            CHOICE(kernel, kernels)},
    [NFH_SETTING_CONVENTION] = {"convention", NFH_TEXT("Con_vention"),
                                NFH_TEXT("Green points up in OpenGL (Unity, Godot, Blender, glTF) "
                                         "and down in DirectX (Unreal, 3ds Max, Source)"),
                                CHOICE(convention, conventions)},
    [NFH_SETTING_FLIP_X] = {"flip-x", NFH_TEXT("Flip _X"),
                            NFH_TEXT("Red points left instead of right"), BOOLEAN(flip_x)},
    [NFH_SETTING_EDGES] =
        {"edges", NFH_TEXT("_Edges"),
         NFH_TEXT("What lies beyond the border; wrapping keeps a tiling texture seamless"),
         CHOICE(edges, edges)},
    [NFH_SETTING_PACKING] = {"packing", NFH_TEXT("_Packing"),
                             NFH_TEXT("How the normal is stored in the channels"),
                             CHOICE(packing, packings)},
    [NFH_SETTING_ALPHA] = {"alpha", NFH_TEXT("_Alpha"),
                           NFH_TEXT("What the result's alpha channel holds; DXT5nm ignores this"),
                           CHOICE(alpha, alphas)},
    [NFH_SETTING_DEBAND] = {"deband", NFH_TEXT("Remove 8-bi_t banding"),
                            NFH_TEXT("Rebuild the slopes that 8-bit rounding turned into steps"),
                            BOOLEAN(deband)},
    [NFH_SETTING_SMOOTH] = {"smooth", NFH_TEXT("S_mooth"),
                            NFH_TEXT("Blur the height: the Gaussian's sigma, in pixels"),
                            LENGTH(smooth, 0, 0, 256), SOFT_RANGE(0, 32)},
    [NFH_SETTING_DETAIL_FINE] = {"detail-fine", NFH_TEXT("Fi_ne detail"),
                                 NFH_TEXT("Gain of grain and pores; 1 changes nothing"),
                                 DOUBLE(detail_fine, 1, 0, 8), SOFT_RANGE(0, 4)},
    [NFH_SETTING_DETAIL_MEDIUM] = {"detail-medium", NFH_TEXT("Me_dium detail"),
                                   NFH_TEXT("Gain of bumps and cracks; 1 changes nothing"),
                                   DOUBLE(detail_medium, 1, 0, 8), SOFT_RANGE(0, 4)},
    [NFH_SETTING_DETAIL_LARGE] =
        {"detail-large", NFH_TEXT("_Large detail"),
         NFH_TEXT("Gain of broad shapes; lower it to remove a photo's uneven lighting"),
         DOUBLE(detail_large, 1, 0, 8), SOFT_RANGE(0, 4)},
    [NFH_SETTING_DETAIL_SIZE] = {"detail-size", NFH_TEXT("Detail si_ze"),
                                 NFH_TEXT("Sigma between fine and medium detail, in pixels; large "
                                          "detail starts at eight times this"),
                                 LENGTH(detail_size, 2, 0.5, 32), SOFT_RANGE(0.5, 16)},
    [NFH_SETTING_BEVEL] = {"bevel", NFH_TEXT("_Bevel"),
                           NFH_TEXT("Width in pixels of a rise inward from the outline"),
                           LENGTH(bevel, 0, 0, 512), SOFT_RANGE(0, 64)},
    [NFH_SETTING_BEVEL_HEIGHT] = {"bevel-height", NFH_TEXT("Bevel hei_ght"),
                                  NFH_TEXT("Height of the bevel in pixels, whatever the strength"),
                                  LENGTH(bevel_height, 8, -1000, 1000), SOFT_RANGE(-64, 64)},
    [NFH_SETTING_BEVEL_PROFILE] = {"bevel-profile", NFH_TEXT("Bevel _profile"),
                                   NFH_TEXT("Cross-section of the bevel"),
                                   CHOICE(bevel_profile, bevel_profiles)},
    [NFH_SETTING_CELL_WIDTH] =
        {"cell-width", NFH_TEXT("Cell _width"),
         NFH_TEXT("Treat each cell of a sprite sheet as an image of its own; 0 is the whole width"),
         INT_LENGTH(cell_width, 0, 0, 524288), SOFT_RANGE(0, 512)},
    [NFH_SETTING_CELL_HEIGHT] =
        {"cell-height", NFH_TEXT("Cell heigh_t"),
         NFH_TEXT(
             "Treat each cell of a sprite sheet as an image of its own; 0 is the whole height"),
         INT_LENGTH(cell_height, 0, 0, 524288), SOFT_RANGE(0, 512)},
    [NFH_SETTING_SOURCE_CONVENTION] = {"source-convention", NFH_TEXT("Source conven_tion"),
                                       NFH_TEXT("Which way green points in the existing normal "
                                                "map; automatic detects it from the slopes"),
                                       CHOICE(source_convention, source_conventions)},
    [NFH_SETTING_SOURCE_PACKING] = {"source-packing", NFH_TEXT("Source packin_g"),
                                    NFH_TEXT(
                                        "How the existing normal map is stored in the channels"),
                                    CHOICE(source_packing, source_packings)},
    [NFH_SETTING_SLOPE_SCALE] =
        {"slope-scale", NFH_TEXT("S_lope scale"),
         NFH_TEXT("Multiply every slope: 0 is flat, 1 changes nothing, 2 is twice as steep"),
         DOUBLE(slope_scale, 1, 0, 100), SOFT_RANGE(0, 4)},
    [NFH_SETTING_NORMALIZE] =
        {"normalize", NFH_TEXT("_Normalize"),
         NFH_TEXT("Restore unit length where painting, scaling or compression has changed it"),
         BOOLEAN(normalize), .default_value = 1},
    [NFH_SETTING_AMOUNT] =
        {"amount", NFH_TEXT("A_mount"),
         NFH_TEXT("Multiply the detail's slopes: 0 adds nothing, 1 adds them as they are"),
         DOUBLE(amount, 1, 0, 100), SOFT_RANGE(0, 4)},
    [NFH_SETTING_REPEAT] =
        {"repeat", NFH_TEXT("Repe_at"),
         NFH_TEXT("How many times the detail repeats across the base, horizontally and vertically"),
         FIELD(repeat, NFH_SETTING_TYPE_INT), RANGE(1, 1, 256), SOFT_RANGE(1, 16)},
    [NFH_SETTING_DETAIL_TYPE] = {"detail-type", NFH_TEXT("Detail t_ype"),
                                 NFH_TEXT("Whether the detail is a normal map or a height map"),
                                 CHOICE(detail_type, detail_types)},
    [NFH_SETTING_DETAIL_CONVENTION] =
        {"detail-convention", NFH_TEXT("Detail con_vention"),
         NFH_TEXT("Which way green points in a detail normal map; the result follows the base"),
         CHOICE(detail_convention, detail_conventions)},
    [NFH_SETTING_MAP] = {"map", NFH_TEXT("_Map"),
                         NFH_TEXT("Ambient occlusion is dark where the sky is hidden, cavity is "
                                  "dark in creases, and curvature is also light on ridges"),
                         CHOICE(map, maps)},
    [NFH_SETTING_RADIUS] = {"radius", NFH_TEXT("Ra_dius"),
                            NFH_TEXT("How far around each pixel the relief counts, in pixels"),
                            LENGTH(radius, 32, 1, 512), SOFT_RANGE(1, 128)},
    [NFH_SETTING_WEIGHT_RED] = {"weight-red", NFH_TEXT("Red weight"),
                                NFH_TEXT("Factor of the raw red value in a weighted height"),
                                DOUBLE(weight_red, 0.30, -100, 100), SOFT_RANGE(-10, 10)},
    [NFH_SETTING_WEIGHT_GREEN] = {"weight-green", NFH_TEXT("Green weight"),
                                  NFH_TEXT("Factor of the raw green value in a weighted height"),
                                  DOUBLE(weight_green, 0.59, -100, 100), SOFT_RANGE(-10, 10)},
    [NFH_SETTING_WEIGHT_BLUE] = {"weight-blue", NFH_TEXT("Blue weight"),
                                 NFH_TEXT("Factor of the raw blue value in a weighted height"),
                                 DOUBLE(weight_blue, 0.11, -100, 100), SOFT_RANGE(-10, 10)},
    [NFH_SETTING_WEIGHT_OFFSET] = {"weight-offset", NFH_TEXT("Height offset"),
                                   NFH_TEXT(
                                       "Constant added to the weighted sum; it changes no slope"),
                                   DOUBLE(weight_offset, 0, -300, 300), SOFT_RANGE(-10, 10)},
    [NFH_SETTING_SOURCE_ALPHA] =
        {"source-alpha", NFH_TEXT("Source alpha"),
         NFH_TEXT("Whether transparent source pixels are masked, or alpha is unrelated data"),
         CHOICE(source_alpha, source_alphas)},
    [NFH_SETTING_DENOISE] = {"denoise", NFH_TEXT("De_noise"),
                             NFH_TEXT(
                                 "Remove grain and stains and keep edges; 0.5 suits a brick photo"),
                             DOUBLE(denoise, 0, 0, 1), SOFT_RANGE(0, 1)},
    [NFH_SETTING_BEVEL_OUTLINE] = {"bevel-outline", NFH_TEXT("Bevel outline"),
                                   NFH_TEXT("The contour from which the bevel rises"),
                                   CHOICE(bevel_outline, bevel_outlines)},
    [NFH_SETTING_BEVEL_THRESHOLD] = {"bevel-threshold", NFH_TEXT("Bevel threshold"),
                                     NFH_TEXT(
                                         "The height whose contour is the outline of the bevel"),
                                     DOUBLE(bevel_threshold, 0.5, -100000, 100000),
                                     SOFT_RANGE(0, 1)},
    [NFH_SETTING_INTENSITY] = {"intensity", NFH_TEXT("Intensit_y"),
                               NFH_TEXT("Scale the darkening: 0 removes it, 1 changes nothing"),
                               DOUBLE(intensity, 1, 0, 8), SOFT_RANGE(0, 4)},
    [NFH_SETTING_ROUGHNESS] = {"roughness", NFH_TEXT("Roughness"),
                               NFH_TEXT(
                                   "Base roughness of the material: 0 is a mirror and 1 is matte"),
                               DOUBLE(roughness, 0.6, 0, 1), SOFT_RANGE(0, 1)},
    [NFH_SETTING_ROUGHNESS_CAVITY] =
        {"roughness-cavity", NFH_TEXT("Roughness in creases"),
         NFH_TEXT("Roughness added in creases; a negative value makes them smoother"),
         DOUBLE(roughness_cavity, 0.3, -1, 1), SOFT_RANGE(-1, 1)},
    [NFH_SETTING_ROUGHNESS_DETAIL] = {"roughness-detail", NFH_TEXT("Roughness from detail"),
                                      NFH_TEXT("Roughness added by the source's fine detail"),
                                      DOUBLE(roughness_detail, 0.2, -1, 1), SOFT_RANGE(-1, 1)},
    [NFH_SETTING_METALLIC] =
        {"metallic", NFH_TEXT("Metallic"),
         NFH_TEXT("Constant metalness of the material: 0 is a dielectric and 1 is a metal"),
         DOUBLE(metallic, 0, 0, 1), SOFT_RANGE(0, 1)},
    [NFH_SETTING_FIRST_LIGHT_AZIMUTH] = {"first-light-azimuth", NFH_TEXT("_First light"),
                                         NFH_TEXT("Direction of the light in the first shot, in "
                                                  "degrees counterclockwise from the right"),
                                         DOUBLE(first_light_azimuth, 0, -360, 360),
                                         SOFT_RANGE(0, 360)},
    [NFH_SETTING_LIGHT_ORDER] =
        {"light-order", NFH_TEXT("Light or_der"),
         NFH_TEXT("The direction in which the light moves from one shot to the next"),
         CHOICE(light_order, light_orders)},
    [NFH_SETTING_LIGHT_ELEVATION] = {"light-elevation", NFH_TEXT("Light _elevation"),
                                     NFH_TEXT("Angle of the light above the surface, in degrees"),
                                     DOUBLE(light_elevation, 40, 5, 85), SOFT_RANGE(10, 80)},
    [NFH_SETTING_ALIGN] = {"align", NFH_TEXT("_Align the shots"),
                           NFH_TEXT("Compensate for small camera movements between the shots"),
                           BOOLEAN(align)},
    [NFH_SETTING_PIXEL_ASPECT] = {"pixel-aspect", NFH_TEXT("Pixel aspect ratio"),
                                  NFH_TEXT("Width of a pixel divided by its height, on the "
                                           "surface; below 1 in an elevation grid in degrees"),
                                  DOUBLE(pixel_aspect, 1, 0.001, 1000), SOFT_RANGE(0.25, 4)},
};

const NfhSetting *nfh_get_setting(NfhSettingId id)
{
  return &table[id];
}
