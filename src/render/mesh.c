#include "render/mesh.h"

#include <stdlib.h>

/* How many times the texture repeats around the sphere and the cylinder. */
constexpr int REPEAT_COUNT = 3;

static NfhVertex *add_vertex(NfhMesh *mesh, NfhVec3 position, NfhVec3 normal, float u, float v)
{
  NfhVertex *vertex = &mesh->vertices[mesh->vertex_count];
  // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it does not know that segment_count >= 8
  *vertex = (NfhVertex){
      .position = position, .normal = normal, .u = u, .v = v, .welded_index = mesh->vertex_count++};
  return vertex;
}

static void add_triangle(NfhMesh *mesh, int a, int b, int c)
{
  int *triangle = mesh->triangles[mesh->triangle_count++];
  triangle[0] = a;
  triangle[1] = b;
  triangle[2] = c;
}

/* Triangulates the last vertices, which were added row by row, rightward and upward as seen from
 * outside. */
static void triangulate_grid(NfhMesh *mesh, int column_count, int row_count)
{
  const int first_index = mesh->vertex_count - (column_count + 1) * (row_count + 1);
  for (int row = 0; row < row_count; row++)
    for (int column = 0; column < column_count; column++) {
      const int lower_index = first_index + row * (column_count + 1) + column,
                upper_index = lower_index + column_count + 1;
      add_triangle(mesh, lower_index, lower_index + 1, upper_index + 1);
      add_triangle(mesh, lower_index, upper_index + 1, upper_index);
    }
}

/* `right` and `up` are the half extents of the face. */
static void add_face(NfhMesh *mesh, NfhVec3 right, NfhVec3 up, float distance, bool mirrored)
{
  const NfhVec3 normal = nfh_vec3_normalize(nfh_vec3_cross(right, up));
  for (int v = 0; v <= 1; v++)
    for (int u = 0; u <= 1; u++) {
      const NfhVec3 corner =
          nfh_vec3_add(nfh_vec3_scale(right, 2 * u - 1), nfh_vec3_scale(up, 2 * v - 1));
      add_vertex(mesh, nfh_vec3_add(corner, nfh_vec3_scale(normal, distance)), normal,
                 mirrored ? 1 - u : u, v);
    }
  triangulate_grid(mesh, 1, 1);
}

/* Horizontal. The UVs of the lower face are mirrored. */
static void add_plane(NfhMesh *mesh, double aspect)
{
  const float depth = 1.16 / hypot(aspect, 1), width = depth * aspect;
  add_face(mesh, (NfhVec3){width, 0, 0}, (NfhVec3){0, 0, -depth}, 0, false);
  add_face(mesh, (NfhVec3){-width, 0, 0}, (NfhVec3){0, 0, -depth}, 0, true);
}

static void add_cube(NfhMesh *mesh)
{
  const float half_extent = 0.6f;
  for (int sign = -1; sign <= 1; sign += 2) {
    const float extent = sign * half_extent;
    add_face(mesh, (NfhVec3){extent, 0, 0}, (NfhVec3){0, half_extent, 0}, half_extent, false);
    add_face(mesh, (NfhVec3){0, 0, extent}, (NfhVec3){0, half_extent, 0}, half_extent, false);
    add_face(mesh, (NfhVec3){half_extent, 0, 0}, (NfhVec3){0, 0, extent}, half_extent, false);
  }
}

/* The horizontal direction of a segment, starting at the back. The last equals the first exactly.
 */
static NfhVec3 get_radial_direction(int segment, int segment_count)
{
  const double angle = NFH_TAU * (segment % segment_count) / segment_count;
  return (NfhVec3){-sin(angle), 0, -cos(angle)};
}

static void add_ring(NfhMesh *mesh, int segment_count, float radius, float y, float normal_y,
                     float v)
{
  for (int segment = 0; segment <= segment_count; segment++) {
    NfhVec3 position = nfh_vec3_scale(get_radial_direction(segment, segment_count), radius);
    NfhVec3 normal = nfh_vec3_scale(get_radial_direction(segment, segment_count),
                                    sqrtf(1 - normal_y * normal_y));
    position.y = y;
    normal.y = normal_y;
    NfhVertex *vertex =
        add_vertex(mesh, position, normal, (float)REPEAT_COUNT * segment / segment_count, v);
    if (segment == segment_count)
      vertex->welded_index -= segment_count;
  }
}

static void add_cylinder(NfhMesh *mesh, int segment_count)
{
  const float radius = 0.7f, height = radius * NFH_TAU / REPEAT_COUNT;
  add_ring(mesh, segment_count, radius, -height / 2, 0, 0);
  add_ring(mesh, segment_count, radius, height / 2, 0, 1);
  triangulate_grid(mesh, segment_count, 1);

  for (int sign = -1; sign <= 1; sign += 2) {
    const int first_index = mesh->vertex_count;
    for (int segment = 0; segment < segment_count; segment++) {
      NfhVec3 rim = nfh_vec3_scale(
          get_radial_direction(sign > 0 ? segment : segment_count - segment, segment_count),
          radius);
      rim.y = sign * height / 2;
      add_vertex(mesh, rim, (NfhVec3){0, sign, 0}, 0.5f + rim.x / height,
                 0.5f - sign * rim.z / height);
      if (segment >= 2)
        add_triangle(mesh, first_index, first_index + segment - 1, first_index + segment);
    }
  }
}

static void add_sphere(NfhMesh *mesh, int segment_count)
{
  const int ring_count = segment_count / 2;
  for (int ring = 0; ring <= ring_count; ring++) {
    const float y = -cos(NFH_TAU / 2 * ring / ring_count);
    add_ring(mesh, segment_count, sqrtf(1 - y * y), y, y,
             0.5f + REPEAT_COUNT / 2.0f * ((float)ring / ring_count - 0.5f));
  }
  triangulate_grid(mesh, segment_count, ring_count);
}

/* Adds a triangle's tangent and handedness to one corner, weighted by the angle there, so that the
 * result does not depend on the triangulation. */
static void accumulate_corner(const NfhMesh *mesh, const int triangle[3], int corner)
{
  const NfhVertex *a = &mesh->vertices[triangle[corner]];
  const NfhVertex *b = &mesh->vertices[triangle[(corner + 1) % 3]];
  const NfhVertex *c = &mesh->vertices[triangle[(corner + 2) % 3]];
  const NfhVec3 ab = nfh_vec3_subtract(b->position, a->position);
  const NfhVec3 ac = nfh_vec3_subtract(c->position, a->position);
  const NfhVec3 face = nfh_vec3_cross(ab, ac);
  const float area = sqrtf(nfh_vec3_dot(face, face));
  const float uv_area = (b->u - a->u) * (c->v - a->v) - (c->u - a->u) * (b->v - a->v);
  if (area == 0 || uv_area == 0)
    return;

  /* Solves edge = du × tangent + dv × bitangent for the two edges. Mirrored UVs run clockwise. */
  const NfhVec3 tangent =
      nfh_vec3_subtract(nfh_vec3_scale(ab, c->v - a->v), nfh_vec3_scale(ac, b->v - a->v));
  /* C libraries round atan2f() differently, which would show in an exported mesh. */
  const double angle = atan2((double)area, (double)nfh_vec3_dot(ab, ac));
  const float weight = copysignf((float)angle, uv_area);
  NfhVertex *sum = &mesh->vertices[a->welded_index];
  sum->tangent = nfh_vec3_add(sum->tangent, nfh_vec3_scale(nfh_vec3_normalize(tangent), weight));
  sum->handedness += weight;
}

void nfh_mesh_compute_tangents(const NfhMesh *mesh)
{
  for (int i = 0; i < mesh->vertex_count; i++) {
    mesh->vertices[i].tangent = (NfhVec3){};
    mesh->vertices[i].handedness = 0;
  }
  for (int i = 0; i < mesh->triangle_count; i++)
    for (int corner = 0; corner < 3; corner++)
      accumulate_corner(mesh, mesh->triangles[i], corner);

  for (int i = 0; i < mesh->vertex_count; i++) {
    NfhVertex *vertex = &mesh->vertices[i];
    const NfhVertex *sum = &mesh->vertices[vertex->welded_index];
    const float normal_component = nfh_vec3_dot(sum->tangent, vertex->normal);
    vertex->tangent = nfh_vec3_normalize(
        nfh_vec3_subtract(sum->tangent, nfh_vec3_scale(vertex->normal, normal_component)));
    vertex->handedness = sum->handedness < 0 ? -1 : 1;
  }
}

bool nfh_mesh_init(NfhMesh *mesh, NfhShape shape, double aspect, int segment_count)
{
  /* The sphere has the most vertices and triangles. */
  const size_t capacity = (size_t)(segment_count + 1) * (segment_count / 2 + 1);
  *mesh = (NfhMesh){.vertices = malloc(capacity * sizeof *mesh->vertices),
                    .triangles = malloc(2 * capacity * sizeof *mesh->triangles)};
  if (!mesh->vertices || !mesh->triangles)
    return false;

  switch (shape) {
  case NFH_SHAPE_PLANE:
    add_plane(mesh, aspect);
    break;
  case NFH_SHAPE_CUBE:
    add_cube(mesh);
    break;
  case NFH_SHAPE_CYLINDER:
    add_cylinder(mesh, segment_count);
    break;
  case NFH_SHAPE_SPHERE:
    add_sphere(mesh, segment_count);
    break;
  }
  nfh_mesh_compute_tangents(mesh);
  return true;
}

void nfh_mesh_free(NfhMesh *mesh)
{
  free(mesh->vertices);
  free(mesh->triangles);
  *mesh = (NfhMesh){};
}
