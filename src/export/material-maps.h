/* The pixels of a material's maps. All but the normal and color maps derive from one processed
 * height, which is computed once and kept as floats. */
#pragma once

#include "export/material.h"

typedef struct NfhMaterialMaps NfhMaterialMaps;

/* `source` and `executor` must outlive the result. With `fills_cache`, which requires that no pixel
 * of the normal map is rendered twice, that map also computes the height for the others. */
NfhMaterialMaps *nfh_material_maps_new(const NfhMaterialSource *source, NfhEngine engine,
                                       NfhMapSet maps, bool fills_cache,
                                       const NfhExecutor *executor, GError **error);
void nfh_material_maps_free(NfhMaterialMaps *material);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NfhMaterialMaps, nfh_material_maps_free)

/* Request and render the `maps` in their order. `pixels` is valid while `material` is. */
bool nfh_material_maps_get_pixels(NfhMaterialMaps *material, NfhMaterialMap map,
                                  NfhPixelSource *pixels, GError **error);

/* The relief between black and white of the height map, in pixels; 0 if no map needed it. */
double nfh_material_maps_get_height_range(const NfhMaterialMaps *material);
