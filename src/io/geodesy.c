#include "io/geodesy.h"

#include <math.h>

constexpr double EQUATORIAL_RADIUS = 6378137;
constexpr double SQUARED_ECCENTRICITY = 6.69437999014e-3;
constexpr double RADIANS_PER_DEGREE = G_PI / 180;

enum {
  KEY_MODEL_TYPE = 1024,
  KEY_PROJECTED_SYSTEM = 3072,
  KEY_LINEAR_UNIT = 3076,
  KEY_VERTICAL_UNIT = 4099,

  MODEL_GEOGRAPHIC = 2,
  EPSG_WEB_MERCATOR = 3857,
  EPSG_FOOT = 9002,
  EPSG_US_SURVEY_FOOT = 9003,
};

/* In a coordinate system's units. */
typedef struct {
  double east, north;
} Offset;

/* The meters that `angle` spans to the east and to the north at `latitude`; both are in radians. */
static Offset compute_arc_lengths(double angle, double latitude)
{
  const double w = 1 - SQUARED_ECCENTRICITY * sin(latitude) * sin(latitude);
  const double length = angle * EQUATORIAL_RADIUS / sqrt(w);
  return (Offset){length * cos(latitude), length * (1 - SQUARED_ECCENTRICITY) / w};
}

/* `column` and `row` are the offsets from a pixel to the next, and `unit` converts them to meters.
 */
static void set_scale(NfhFileInfo *info, Offset column, Offset row, Offset unit)
{
  const double width = hypot(column.east * unit.east, column.north * unit.north);
  const double aspect = width / hypot(row.east * unit.east, row.north * unit.north);
  info->meters_per_pixel = isnormal(aspect) ? width : 0;
  info->pixel_aspect = isnormal(aspect) ? aspect : 0;
}

void nfh_set_scale_from_degrees(NfhFileInfo *info, double spacing, double latitude)
{
  set_scale(info, (Offset){spacing, 0}, (Offset){0, spacing},
            compute_arc_lengths(RADIANS_PER_DEGREE, latitude * RADIANS_PER_DEGREE));
}

/* Returns 0 if the key is absent. */
static int get_key(const NfhGeoTiffTags *tags, int id)
{
  for (size_t i = 1; i < tags->key_directory.count / 4; i++) {
    struct {
      uint16_t id, location, count, value;
    } key;
    memcpy(&key, (const char *)tags->key_directory.values + i * sizeof key, sizeof key);
    if (key.id == id && key.location == 0)
      return key.value;
  }
  return 0;
}

/* Returns false if `array` has fewer than `count` values. */
static bool copy_doubles(NfhTagArray array, void *values, size_t count)
{
  return array.count >= count && memcpy(values, array.values, count * sizeof(double));
}

static double get_unit_in_meters(int unit)
{
  return unit == EPSG_FOOT ? 0.3048 : unit == EPSG_US_SURVEY_FOOT ? 1200.0 / 3937 : 1;
}

/* The meters on the ground that a unit of the coordinates spans at the northing `y`. */
static Offset get_ground_unit(const NfhGeoTiffTags *tags, double y)
{
  if (get_key(tags, KEY_MODEL_TYPE) == MODEL_GEOGRAPHIC)
    return compute_arc_lengths(RADIANS_PER_DEGREE, y * RADIANS_PER_DEGREE);
  if (get_key(tags, KEY_PROJECTED_SYSTEM) == EPSG_WEB_MERCATOR) {
    const double latitude = atan(sinh(y / EQUATORIAL_RADIUS));
    const Offset unit = compute_arc_lengths(1 / EQUATORIAL_RADIUS, latitude);
    return (Offset){unit.east, unit.north * cos(latitude)};
  }
  const double unit = get_unit_in_meters(get_key(tags, KEY_LINEAR_UNIT));
  return (Offset){unit, unit};
}

void nfh_set_scale_from_geotiff(NfhFileInfo *info, const NfhGeoTiffTags *tags)
{
  double scale[2], tiepoint[6] = {}, matrix[2][4] = {};
  if (copy_doubles(tags->pixel_scale, scale, G_N_ELEMENTS(scale))) {
    copy_doubles(tags->tiepoint, tiepoint, G_N_ELEMENTS(tiepoint));
    matrix[0][0] = scale[0];
    matrix[1][1] = -scale[1];
    matrix[1][3] = tiepoint[4] + tiepoint[1] * scale[1];
  } else {
    copy_doubles(tags->transformation, matrix, 8);
  }
  const Offset column = {matrix[0][0], matrix[1][0]}, row = {matrix[0][1], matrix[1][1]};
  const double center_y =
      matrix[1][3] + (column.north * info->width + row.north * info->height) / 2;
  set_scale(info, column, row, get_ground_unit(tags, center_y));

  /* As in GDAL's own tools, elevations are in the horizontal unit unless they have their own. */
  const int vertical_unit = get_key(tags, KEY_VERTICAL_UNIT);
  info->meters_per_unit =
      get_unit_in_meters(vertical_unit ? vertical_unit : get_key(tags, KEY_LINEAR_UNIT));
}
