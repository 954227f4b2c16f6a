/* The meshes' tangent frames against their closed forms. */
#include "check.h"

#include "render/mesh.h"

static float compute_distance(NfhVec3 a, NfhVec3 b)
{
  const NfhVec3 difference = nfh_vec3_subtract(a, b);
  return sqrtf(nfh_vec3_dot(difference, difference));
}

static NfhVec3 compute_bitangent(const NfhVertex *vertex)
{
  return nfh_vec3_scale(nfh_vec3_cross(vertex->normal, vertex->tangent), vertex->handedness);
}

/* `sign` is -1 where u has been mirrored. */
static void check_round_shape(const NfhMesh *mesh, float sign)
{
  int checked_count = 0;
  for (int i = 0; i < mesh->vertex_count; i++) {
    const NfhVertex *vertex = &mesh->vertices[i];
    const NfhVec3 n = vertex->normal;
    const float radius = hypotf(n.x, n.z);
    if (radius < 0.1f)
      continue;
    const NfhVec3 east = {n.z / radius, 0, -n.x / radius};
    const NfhVec3 north = {-n.y * n.x / radius, radius, -n.y * n.z / radius};
    CHECK_NEAR(compute_distance(vertex->tangent, nfh_vec3_scale(east, sign)), 0, 2e-3);
    CHECK_NEAR(compute_distance(compute_bitangent(vertex), north), 0, 2e-3);
    CHECK(vertex->handedness == sign);
    checked_count++;
  }
  CHECK(checked_count > 100);
}

static void round_shapes_have_analytic_tangents_even_at_the_seam()
{
  for (NfhShape shape = NFH_SHAPE_CYLINDER; shape <= NFH_SHAPE_SPHERE; shape++) {
    NfhMesh mesh;
    if (CHECK(nfh_mesh_init(&mesh, shape, 1, 72)))
      check_round_shape(&mesh, 1);
    nfh_mesh_free(&mesh);
  }
}

static void mirrored_uvs_flip_the_tangent_and_keep_the_bitangent()
{
  NfhMesh mesh;
  if (CHECK(nfh_mesh_init(&mesh, NFH_SHAPE_SPHERE, 1, 72))) {
    for (int i = 0; i < mesh.vertex_count; i++)
      mesh.vertices[i].u = -mesh.vertices[i].u;
    nfh_mesh_compute_tangents(&mesh);
    check_round_shape(&mesh, -1);
  }
  nfh_mesh_free(&mesh);
}

static void flat_faces_have_tangents_along_their_uvs()
{
  for (NfhShape shape = NFH_SHAPE_PLANE; shape <= NFH_SHAPE_CUBE; shape++) {
    NfhMesh mesh;
    CHECK(nfh_mesh_init(&mesh, shape, 2.5, 72));
    for (int i = 0; i < mesh.vertex_count; i += 4) {
      const NfhVertex *face = &mesh.vertices[i];
      const NfhVec3 u_axis =
          nfh_vec3_normalize(nfh_vec3_subtract(face[1].position, face[0].position));
      const NfhVec3 v_axis =
          nfh_vec3_normalize(nfh_vec3_subtract(face[2].position, face[0].position));
      for (int corner = 0; corner < 4; corner++) {
        CHECK_NEAR(
            compute_distance(face[corner].tangent, nfh_vec3_scale(u_axis, face[1].u - face[0].u)),
            0, 1e-5);
        CHECK_NEAR(compute_distance(compute_bitangent(&face[corner]), v_axis), 0, 1e-5);
      }
    }
    nfh_mesh_free(&mesh);
  }
}

static void sheared_uvs_and_tilted_normals_give_an_orthonormal_frame()
{
  /* The surface is (2u + v, 3v, 0), so u grows along x. */
  const NfhVec3 normal = {0.6f, 0, 0.8f};
  NfhVertex vertices[] = {
      {.position = {0, 0, 0}, .normal = normal, .welded_index = 0},
      {.position = {3, 3, 0}, .normal = normal, .u = 1, .v = 1, .welded_index = 1},
      {.position = {1, 3, 0}, .normal = normal, .v = 1, .welded_index = 2}};
  int triangles[][3] = {{0, 1, 2}};
  nfh_mesh_compute_tangents(&(NfhMesh){vertices, triangles, 3, 1});
  for (int i = 0; i < 3; i++) {
    CHECK_NEAR(compute_distance(vertices[i].tangent, (NfhVec3){0.8f, 0, -0.6f}), 0, 1e-6);
    CHECK_NEAR(compute_distance(compute_bitangent(&vertices[i]), (NfhVec3){0, 1, 0}), 0, 1e-6);
  }
}

RUN_TESTS(TEST(round_shapes_have_analytic_tangents_even_at_the_seam),
          TEST(mirrored_uvs_flip_the_tangent_and_keep_the_bitangent),
          TEST(flat_faces_have_tangents_along_their_uvs),
          TEST(sheared_uvs_and_tilted_normals_give_an_orthonormal_frame))
