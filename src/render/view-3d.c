#include "render/view-3d.h"

#include "base/blocks.h"

#include <stdlib.h>

constexpr int BAND_HEIGHT = 8;
/* Segment counts are multiples of the step, so that resizing seldom regenerates the mesh. */
constexpr int SEGMENT_COUNT_STEP = 24;
constexpr int MAX_SEGMENT_COUNT = 480;

typedef struct {
  float x, y;
  float varyings[NFH_VARYING_COUNT];
} ScreenVertex;

typedef struct {
  NfhVec3 right, up, back; /* the camera's axes in object space */
} ViewBasis;

static ViewBasis compute_view_basis(const NfhScene *scene)
{
  static const struct {
    double yaw, pitch;
  } initial_angles[] = {[NFH_SHAPE_PLANE] = {-18, 52},
                        [NFH_SHAPE_CUBE] = {32, 24},
                        [NFH_SHAPE_CYLINDER] = {0, 22},
                        [NFH_SHAPE_SPHERE] = {0, 8}};
  const double yaw = (scene->yaw + initial_angles[scene->shape].yaw) * NFH_TAU / 360;
  const double pitch = (scene->pitch + initial_angles[scene->shape].pitch) * NFH_TAU / 360;
  const NfhVec3 right = {cos(yaw), 0, sin(yaw)};
  const NfhVec3 back = {-sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)};
  return (ViewBasis){right, nfh_vec3_cross(back, right), back};
}

static NfhVec3 rotate_vector(const ViewBasis *basis, NfhVec3 a)
{
  return (NfhVec3){nfh_vec3_dot(basis->right, a), nfh_vec3_dot(basis->up, a),
                   nfh_vec3_dot(basis->back, a)};
}

static ScreenVertex project_vertex(const NfhView3d *view, const ViewBasis *basis,
                                   const NfhVertex *vertex)
{
  const NfhScene *scene = view->scene;
  const NfhVec3 position = rotate_vector(basis, vertex->position);
  const NfhVec3 n = rotate_vector(basis, vertex->normal), t = rotate_vector(basis, vertex->tangent);
  const float inverse_w = 1 / (NFH_CAMERA_DISTANCE - position.z);
  ScreenVertex projected = {scene->width / 2.0f + position.x * inverse_w * view->focal_length,
                            scene->height / 2.0f - position.y * inverse_w * view->focal_length,
                            {1, vertex->u * scene->repeat, (1 - vertex->v) * scene->repeat, n.x,
                             n.y, n.z, t.x, t.y, t.z, vertex->handedness}};
  for (int i = 0; i < NFH_VARYING_COUNT; i++)
    projected.varyings[i] *= inverse_w;
  return projected;
}

static double compute_double_area(const ScreenVertex *a, const ScreenVertex *b,
                                  const ScreenVertex *c)
{
  return ((double)b->x - a->x) * ((double)c->y - a->y) -
         ((double)c->x - a->x) * ((double)b->y - a->y);
}

static void sort_by_y(const ScreenVertex **upper, const ScreenVertex **lower)
{
  if ((*upper)->y > (*lower)->y) {
    const ScreenVertex *swapped = *upper;
    *upper = *lower;
    *lower = swapped;
  }
}

static NfhScreenTriangle set_up_triangle(const ScreenVertex *a, const ScreenVertex *b,
                                         const ScreenVertex *c)
{
  sort_by_y(&a, &b);
  sort_by_y(&b, &c);
  sort_by_y(&a, &b);
  NfhScreenTriangle triangle = {.x = {a->x, b->x, c->x}, .y = {a->y, b->y, c->y}};
  const float scale = 1 / compute_double_area(a, b, c);
  for (int i = 0; i < NFH_VARYING_COUNT; i++) {
    const float to_b = b->varyings[i] - a->varyings[i], to_c = c->varyings[i] - a->varyings[i];
    triangle.varyings[i].value = a->varyings[i];
    triangle.varyings[i].ddx = (to_b * (c->y - a->y) - to_c * (b->y - a->y)) * scale;
    triangle.varyings[i].ddy = (to_c * (b->x - a->x) - to_b * (c->x - a->x)) * scale;
  }
  return triangle;
}

/* With y downward, a front-facing triangle has a negative area. */
static bool is_triangle_visible(const NfhScene *scene, const ScreenVertex *a, const ScreenVertex *b,
                                const ScreenVertex *c)
{
  return compute_double_area(a, b, c) < -1e-6 && (a->x > 0 || b->x > 0 || c->x > 0) &&
         (a->y > 0 || b->y > 0 || c->y > 0) &&
         (a->x < scene->width || b->x < scene->width || c->x < scene->width) &&
         (a->y < scene->height || b->y < scene->height || c->y < scene->height);
}

/* The length, in pixels, of a unit vector across the view at the mesh's origin. */
static double get_pixels_per_unit(const NfhScene *scene)
{
  return 0.46 * nfh_min(scene->width, scene->height) * scene->camera_zoom;
}

int nfh_view_3d_get_segment_count(const NfhScene *scene)
{
  /* A chord of a circle with n segments is at most radius * (pi / n)^2 / 2 from the arc. */
  const double max_error = scene->quality == NFH_QUALITY_DRAFT ? 0.3 : 0.08;
  const double segment_count = NFH_TAU / 2 * sqrt(get_pixels_per_unit(scene) / (2 * max_error));
  return nfh_clamp((int)ceil(segment_count / SEGMENT_COUNT_STEP) * SEGMENT_COUNT_STEP,
                   3 * SEGMENT_COUNT_STEP, MAX_SEGMENT_COUNT);
}

typedef struct {
  NfhView3d view;
  NfhIsa isa;
} RenderContext;

static bool render_band(NfhRect band, void *data)
{
  const RenderContext *context = data;
  return nfh_view_3d_kernels(context->isa)
      ->render_rows(&context->view, band.y, band.y + band.height);
}

NfhStatus nfh_view_3d_render(const NfhScene *scene, const NfhMesh *mesh,
                             const NfhMaterial *material, const NfhFramebuffer *frame, NfhIsa isa,
                             const NfhExecutor *executor)
{
  ScreenVertex *vertices = calloc(mesh->vertex_count, sizeof *vertices);
  NfhScreenTriangle *triangles = malloc(mesh->triangle_count * sizeof *triangles);
  RenderContext context = {{scene, material, frame, triangles, 0,
                            NFH_CAMERA_DISTANCE * get_pixels_per_unit(scene),
                            nfh_scene_get_light_direction(scene)},
                           isa};
  NfhStatus status = NFH_OUT_OF_MEMORY;

  if (vertices && triangles) {
    const ViewBasis basis = compute_view_basis(scene);
    for (int i = 0; i < mesh->vertex_count; i++)
      vertices[i] = project_vertex(&context.view, &basis, &mesh->vertices[i]);
    for (int i = 0; i < mesh->triangle_count; i++) {
      const int *indices = mesh->triangles[i];
      const ScreenVertex *a = &vertices[indices[0]], *b = &vertices[indices[1]];
      const ScreenVertex *c = &vertices[indices[2]];
      if (is_triangle_visible(scene, a, b, c))
        triangles[context.view.triangle_count++] = set_up_triangle(a, b, c);
    }
    status = nfh_blocks_run(executor, (NfhRect){0, 0, scene->width, scene->height}, scene->width,
                            BAND_HEIGHT, render_band, &context);
  }
  free(vertices);
  free(triangles);
  return status;
}
