#include "normals/decode.h"

bool nfh_normals_allocate(NfhNormalPlanes *normals, NfhRect rect)
{
  *normals = (NfhNormalPlanes){};
  for (int i = 0; i < NFH_NORMAL_PLANE_COUNT; i++)
    if (!nfh_plane_allocate(&normals->planes[i], rect))
      return false;
  return true;
}

void nfh_normals_free(NfhNormalPlanes *normals)
{
  for (int i = 0; i < NFH_NORMAL_PLANE_COUNT; i++)
    nfh_plane_free(&normals->planes[i]);
}

NfhNormalPlanes nfh_normals_crop(const NfhNormalPlanes *normals, NfhRect rect, int x, int y)
{
  NfhNormalPlanes part = *normals;
  for (int i = 0; i < NFH_NORMAL_PLANE_COUNT; i++) {
    part.planes[i] = nfh_plane_crop(&normals->planes[i], rect);
    part.planes[i].rect = (NfhRect){x, y, rect.width, rect.height};
  }
  return part;
}

float nfh_normals_get_rounding_error(NfhSampleType sample_type)
{
  const float arithmetic_error = 3e-7f;
  switch (sample_type) {
  case NFH_SAMPLE_U8:
  case NFH_SAMPLE_U16:
    return arithmetic_error + (float)(1 / nfh_sample_type_get_max_value(sample_type));
  case NFH_SAMPLE_HALF:
    return arithmetic_error + 0x1p-10f;
  default:
    return arithmetic_error;
  }
}

typedef struct {
  const NfhNormalMap *map;
  const NfhNormalPlanes *destination;
} DecodeContext;

static void decode_view(const NfhImageView *view, void *context)
{
  const DecodeContext *decode = context;
  nfh_normals_kernels(decode->map->isa)->decode_view(decode->map, view, decode->destination);
}

void nfh_normals_read(const NfhNormalMap *map, NfhNormalPlanes *destination)
{
  destination->dead_zone = nfh_normals_get_dead_zone(map->image->format.sample_type);
  DecodeContext decode = {map, destination};
  map->image->visit(map->image, NFH_READ, nfh_normals_get_rect(destination), decode_view, &decode);
}

bool nfh_normals_decode_rect(const NfhNormalMap *map, NfhRect rect, NfhNormalPlanes *normals)
{
  if (!nfh_normals_allocate(normals, rect))
    return false;
  nfh_normals_read(map, normals);
  return true;
}
