#include "render/view-2d.h"

#include "render/sampler.h"
#include "render/shading.h"

/* Each stage is a loop over this many vectors, which the CPU overlaps. A single loop would be one
 * long dependency chain. */
constexpr int BATCH_SIZE = 8;

/* Here and below, `x` and `y` are relative to the extent's origin. */
NFH_INLINE NfhBilinearCoords get_coords(const NfhView2d *view, NfhTextureSlot slot, int x, int y)
{
  const NfhVisibleRegion *region = &view->regions[slot];
  const int stride = region->area.width + 1;
  const NfhVecI32 above =
      NFH_READ_AS(NfhVecI32, region->columns.indices + x) + region->rows.indices[y] * stride;
  return (NfhBilinearCoords){above, above + stride, nfh_vec_load(region->columns.fractions + x),
                             nfh_vec_splat(region->rows.fractions[y])};
}

NFH_INLINE NfhVecF32 sample_float(const NfhView2d *view, NfhTextureSlot slot, int x, int y)
{
  return nfh_sample_float(view->material->textures[slot], get_coords(view, slot, x, y));
}

NFH_INLINE NfhVecRgba sample_rgba8(const NfhView2d *view, NfhTextureSlot slot, int x, int y)
{
  return nfh_sample_rgba8(view->material->textures[slot], get_coords(view, slot, x, y));
}

NFH_INLINE void sample_light_and_eye(const NfhView2d *view, NfhVec3 light_direction, int x, int y,
                                     NfhLightSample *light, NfhVec3Soa *eye)
{
  const NfhScene *scene = view->scene;
  const NfhVec3Soa to_center = {
      (scene->width - 1) / 2.0f - nfh_vec_to_f32(nfh_vec_iota(view->extent.x + x)),
      nfh_vec_splat(view->extent.y + y - (scene->height - 1) / 2.0f), nfh_vec_splat(0)};
  *light = (NfhLightSample){nfh_vec3_splat(light_direction), nfh_vec_splat(1)};
  if (scene->point_light) {
    const float size = nfh_min(scene->width, scene->height);
    const NfhVec3 position = {scene->light_x * scene->width / 2, scene->light_y * scene->height / 2,
                              0.22f * size};
    *light = nfh_sample_point_light(nfh_add(to_center, nfh_vec3_splat(position)), 0.42f * size);
    light->intensity *= 0.55f;
  }

  /* The camera is at a finite distance, so that reflections vary across a flat surface. */
  const NfhVec3 camera = {0, 0, 1.25f * nfh_max(scene->width, scene->height)};
  *eye = nfh_normalize(nfh_add(to_center, nfh_vec3_splat(camera)));
}

/* Replaces `colors` with the lit colors of `vector_count` vectors of pixels. */
static void shade_batch(const NfhView2d *view, int x, int y, int vector_count, NfhSurface *surfaces,
                        NfhVecRgba *colors)
{
  const NfhMaterial *material = view->material;
  const NfhVec3 light_direction = nfh_scene_get_light_direction(view->scene);
  NfhLightSample lights[BATCH_SIZE];
  NfhVec3Soa eyes[BATCH_SIZE], radiances[BATCH_SIZE];
  if (material->textures[NFH_TEXTURE_COLOR]) {
    for (int i = 0; i < vector_count; i++)
      colors[i] = sample_rgba8(view, NFH_TEXTURE_COLOR, x + i * NFH_LANES, y);
    for (int i = 0; i < vector_count; i++)
      nfh_surface_set_color(&surfaces[i], material, colors[i]);
  }
  for (int i = 0; i < vector_count; i++, x += NFH_LANES) {
    if (material->textures[NFH_TEXTURE_OCCLUSION])
      surfaces[i].ambient_occlusion = sample_float(view, NFH_TEXTURE_OCCLUSION, x, y);
    if (material->textures[NFH_TEXTURE_ROUGHNESS])
      surfaces[i].roughness = sample_float(view, NFH_TEXTURE_ROUGHNESS, x, y);
    sample_light_and_eye(view, light_direction, x, y, &lights[i], &eyes[i]);
  }
  for (int i = 0; i < vector_count; i++)
    radiances[i] = nfh_shade_surface(view->scene, &surfaces[i], lights[i], eyes[i]);
  for (int i = 0; i < vector_count; i++)
    colors[i] = nfh_encode_radiance(radiances[i], surfaces[i].coverage);
}

static void render_row(const NfhView2d *view, int row)
{
  const NfhScene *scene = view->scene;
  const NfhMaterial *material = view->material;
  const NfhRect extent = view->extent;
  const int y = row - extent.y;

  for (int start = 0; start < extent.width; start += BATCH_SIZE * NFH_LANES) {
    const int vector_count = nfh_min((extent.width - start - 1) / NFH_LANES + 1, BATCH_SIZE);
    NfhVecRgba colors[BATCH_SIZE];
    NfhSurface surfaces[BATCH_SIZE];
    for (int i = 0; i < vector_count; i++)
      colors[i] = sample_rgba8(view, NFH_TEXTURE_NORMALS, start + i * NFH_LANES, y);
    for (int i = 0; i < vector_count; i++)
      surfaces[i] = nfh_decode_surface(scene, material, colors[i]);
    if (scene->view == NFH_VIEW_LIT)
      shade_batch(view, start, y, vector_count, surfaces, colors);

    for (int i = 0, x = start; i < vector_count; i++, x += NFH_LANES) {
      if (scene->view != NFH_VIEW_LIT && scene->view != NFH_VIEW_NORMALS) {
        NfhVecF32 gray = sample_float(view, nfh_view_get_texture_slot(scene->view), x, y);
        if (scene->view == NFH_VIEW_HEIGHT)
          gray = (gray - material->min_height) / (material->max_height - material->min_height);
        colors[i] = (NfhVecRgba){gray, gray, gray, surfaces[i].coverage};
      }
      nfh_framebuffer_store(view->frame, (ptrdiff_t)row * scene->width + extent.x + x,
                            extent.width - x, colors[i], surfaces[i].normal,
                            surfaces[i].coverage > 0);
    }
  }
}

const NfhView2dKernels NFH_KERNELS(nfh_view_2d_kernels) = {render_row};
