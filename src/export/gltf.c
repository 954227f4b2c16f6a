#include "export/gltf.h"

#include "io/error.h"
#include "render/mesh.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "glTF buffers are little-endian");

#define JSON_PREFIX "{\"asset\":{\"generator\":\"" NFH_MARKER_PREFIX "gltf\",\"version\":\"2.0\"},"

/* JSON needs a decimal point in every locale. */
#define FORMAT_NUMBER(value)                                                                       \
  g_ascii_formatd((char[G_ASCII_DTOSTR_BUF_SIZE]){}, G_ASCII_DTOSTR_BUF_SIZE, "%.9g", value)

/* The file's header, and that of its JSON chunk. */
static constexpr int HEADER_SIZE = 20;
/* The JSON chunk precedes the buffer but is written last. This bounds it, without the name. */
static constexpr int MAX_JSON_SIZE = 4096;
static constexpr int SPHERE_SEGMENT_COUNT = 96;

typedef struct {
  NfhVec3 position, normal, tangent;
  float handedness;
  float u, v; /* v is 0 at the top of the image */
} Vertex;
static_assert(sizeof(Vertex) == 48);

/* The binary chunk so far, and the elements of each JSON array, each preceded by a comma. */
typedef struct {
  GOutputStream *stream;
  guint64 buffer_size;
  int view_count, texture_count;
  GString *views, *accessors, *meshes, *images, *textures;
  int texture_indices[NFH_MATERIAL_MAP_COUNT];
} GltfWriter;

static bool write_view(GltfWriter *writer, const void *data, gsize size, const char *properties,
                       GError **error)
{
  g_string_append_printf(writer->views, ",{\"buffer\":0,\"byteOffset\":%.0f,\"byteLength\":%.0f%s}",
                         (double)writer->buffer_size, (double)size, properties);
  const gsize padding = -size % 4;
  writer->buffer_size += size + padding;
  writer->view_count++;
  return g_output_stream_write_all(writer->stream, data, size, nullptr, nullptr, error) &&
         g_output_stream_write_all(writer->stream, "\0\0\0", padding, nullptr, nullptr, error);
}

/* Appends five accessors: position, normal, tangent, texture coordinate and index. The vertices and
 * indices are the next two views. */
static void describe_mesh(GltfWriter *writer, NfhVec3 extent, int vertex_count, int index_count)
{
  static constexpr int offsets[] = {offsetof(Vertex, position), offsetof(Vertex, normal),
                                    offsetof(Vertex, tangent), offsetof(Vertex, u), sizeof(Vertex)};
  g_autofree char *bounds =
      g_strdup_printf(",\"min\":[%s,%s,%s],\"max\":[%s,%s,%s]", FORMAT_NUMBER(-extent.x),
                      FORMAT_NUMBER(-extent.y), FORMAT_NUMBER(-extent.z), FORMAT_NUMBER(extent.x),
                      FORMAT_NUMBER(extent.y), FORMAT_NUMBER(extent.z));
  for (int i = 0; i < 4; i++)
    g_string_append_printf(writer->accessors,
                           ",{\"bufferView\":%d,\"byteOffset\":%d,\"componentType\":5126,"
                           "\"count\":%d,\"type\":\"VEC%d\"%s}",
                           writer->view_count, offsets[i], vertex_count,
                           (offsets[i + 1] - offsets[i]) / 4, i == 0 ? bounds : "");
  g_string_append_printf(
      writer->accessors,
      ",{\"bufferView\":%d,\"componentType\":5125,\"count\":%d,\"type\":\"SCALAR\"}",
      writer->view_count + 1, index_count);
  const int first = writer->view_count / 2 * 5;
  g_string_append_printf(writer->meshes,
                         ",{\"primitives\":[{\"attributes\":{\"POSITION\":%d,\"NORMAL\":%d,"
                         "\"TANGENT\":%d,\"TEXCOORD_0\":%d},\"indices\":%d,\"material\":0}]}",
                         first, first + 1, first + 2, first + 3, first + 4);
}

/* Turns the horizontal plane upright, facing +Z. */
static NfhVec3 orient_vector(NfhShape shape, NfhVec3 vector)
{
  return shape == NFH_SHAPE_PLANE ? (NfhVec3){vector.x, -vector.z, vector.y} : vector;
}

/* The plane has only its upper face, with 2 as its longer edge. The sphere's texels are square at
 * its equator. Both are symmetric about the origin. */
static bool write_mesh(GltfWriter *writer, NfhShape shape, float aspect_ratio, GError **error)
{
  [[gnu::cleanup(nfh_mesh_free)]] NfhMesh mesh;
  if (!nfh_mesh_init(&mesh, shape, aspect_ratio, SPHERE_SEGMENT_COUNT))
    return nfh_check_status(NFH_OUT_OF_MEMORY, error);
  const bool is_plane = shape == NFH_SHAPE_PLANE;
  const int vertex_count = is_plane ? 4 : mesh.vertex_count;
  const int index_count = 3 * (is_plane ? 2 : mesh.triangle_count);
  const NfhVec3 corner = mesh.vertices[0].position;
  const float scale = is_plane ? 1 / MAX(fabsf(corner.x), fabsf(corner.z)) : 1;

  g_autofree Vertex *vertices = g_new(Vertex, vertex_count);
  NfhVec3 extent = {};
  for (int i = 0; i < vertex_count; i++) {
    const NfhVertex *vertex = &mesh.vertices[i];
    const NfhVec3 position = nfh_vec3_scale(orient_vector(shape, vertex->position), scale);
    vertices[i] = (Vertex){position,
                           orient_vector(shape, vertex->normal),
                           orient_vector(shape, vertex->tangent),
                           vertex->handedness,
                           vertex->u,
                           0.5f - (vertex->v - 0.5f) * (is_plane ? 1 : aspect_ratio)};
    extent =
        (NfhVec3){MAX(extent.x, position.x), MAX(extent.y, position.y), MAX(extent.z, position.z)};
  }
  describe_mesh(writer, extent, vertex_count, index_count);
  return write_view(writer, vertices, vertex_count * sizeof(Vertex),
                    ",\"byteStride\":48,\"target\":34962", error) &&
         write_view(writer, mesh.triangles, index_count * sizeof(guint32), ",\"target\":34963",
                    error);
}

/* The default sampler repeats. */
static bool write_texture(GltfWriter *writer, const NfhGltfMaterial *material, NfhMaterialMap map,
                          GError **error)
{
  g_string_append_printf(writer->images, ",{\"bufferView\":%d,\"mimeType\":\"image/png\"}",
                         writer->view_count);
  g_string_append_printf(writer->textures, ",{\"source\":%d}", writer->texture_count);
  writer->texture_indices[map] = writer->texture_count++;
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new(nullptr, 0, g_try_realloc, g_free);
  GMemoryOutputStream *png = G_MEMORY_OUTPUT_STREAM(stream);
  return material->write_png(stream, map, material->context, error) &&
         write_view(writer, g_memory_output_stream_get_data(png),
                    g_memory_output_stream_get_data_size(png), "", error);
}

static void append_material(GString *json, const NfhGltfMaterial *material, const int *indices)
{
  g_autofree char *name = g_utf8_make_valid(material->name, -1);
  g_string_append(json, "\"materials\":[{\"name\":\"");
  for (const char *c = name; *c; c++)
    g_string_append_printf(json, g_ascii_iscntrl(*c) || strchr("\"\\", *c) ? "\\u%04x" : "%c", *c);
  g_string_append(json, "\",");

  const bool has_orm = material->maps & 1u << NFH_MATERIAL_MAP_ORM;
  const bool has_color = material->maps & 1u << NFH_MATERIAL_MAP_COLOR;
  if (material->maps & 1u << NFH_MATERIAL_MAP_NORMAL)
    g_string_append_printf(json, "\"normalTexture\":{\"index\":%d},",
                           indices[NFH_MATERIAL_MAP_NORMAL]);
  if (has_orm)
    g_string_append_printf(json, "\"occlusionTexture\":{\"index\":%d},",
                           indices[NFH_MATERIAL_MAP_ORM]);
  if (has_color && material->has_transparency)
    g_string_append(json, "\"alphaMode\":\"MASK\",");
  g_string_append(json, "\"pbrMetallicRoughness\":{");
  if (has_color)
    g_string_append_printf(json, "\"baseColorTexture\":{\"index\":%d},",
                           indices[NFH_MATERIAL_MAP_COLOR]);
  else
    g_string_append(json, "\"baseColorFactor\":[0.5,0.5,0.5,1],");
  if (has_orm)
    g_string_append_printf(json, "\"metallicRoughnessTexture\":{\"index\":%d}}}],",
                           indices[NFH_MATERIAL_MAP_ORM]);
  else
    g_string_append_printf(json, "\"roughnessFactor\":%s,\"metallicFactor\":%s}}],",
                           FORMAT_NUMBER(material->roughness), FORMAT_NUMBER(material->metallic));
}

/* glTF forbids an empty array. */
static void append_array(GString *json, const char *name, const GString *elements)
{
  if (elements->len > 0)
    g_string_append_printf(json, "\"%s\":[%s],", name, elements->str + 1);
}

bool nfh_gltf_write(GOutputStream *stream, const NfhGltfMaterial *material, GError **error)
{
  /* An escaped byte of the name takes 6 bytes. */
  const gsize json_size = MAX_JSON_SIZE + 8 * strlen(material->name);
  const gsize buffer_offset = HEADER_SIZE + json_size + 8;
  g_autoptr(GString) views = g_string_new(""), accessors = g_string_new(""),
                     meshes = g_string_new(""), images = g_string_new(""),
                     textures = g_string_new("");
  GltfWriter writer = {stream, .views = views, accessors, meshes, images, textures};
  if (!g_seekable_seek(G_SEEKABLE(stream), (goffset)buffer_offset, G_SEEK_SET, nullptr, error) ||
      !write_mesh(&writer, NFH_SHAPE_PLANE, material->aspect_ratio, error) ||
      !write_mesh(&writer, NFH_SHAPE_SPHERE, material->aspect_ratio, error))
    return false;
  for (int map = 0; map < NFH_MATERIAL_MAP_COUNT; map++)
    if (material->maps & 1u << map && !write_texture(&writer, material, map, error))
      return false;
  if (buffer_offset + writer.buffer_size > G_MAXUINT32)
    return nfh_set_error(error, NFH_ERROR_LIMIT_EXCEEDED,
                         _("The textures exceed 4 GiB, the limit of a .glb file."));

  g_autoptr(GString) json =
      g_string_new(JSON_PREFIX "\"scene\":0,\"scenes\":[{\"nodes\":[0,1]}],\"nodes\":["
                               "{\"name\":\"Plane\",\"mesh\":0,\"translation\":[-1.1,1,0]},"
                               "{\"name\":\"Sphere\",\"mesh\":1,\"translation\":[1.1,1,0]}],");
  append_material(json, material, writer.texture_indices);
  append_array(json, "textures", textures);
  append_array(json, "images", images);
  append_array(json, "meshes", meshes);
  append_array(json, "accessors", accessors);
  append_array(json, "bufferViews", views);
  g_string_append_printf(json, "\"buffers\":[{\"byteLength\":%.0f}]}", (double)writer.buffer_size);
  g_string_append_printf(json, "%*s", (int)(json_size - json->len), "");

  const guint32 header[] = {0x46546C67 /* glTF */, 2, buffer_offset + writer.buffer_size, json_size,
                            0x4E4F534A /* JSON */};
  const guint32 buffer_header[] = {writer.buffer_size, 0x004E4942 /* BIN */};
  GOutputVector parts[] = {
      {header, sizeof header}, {json->str, json->len}, {buffer_header, sizeof buffer_header}};
  return g_seekable_seek(G_SEEKABLE(stream), 0, G_SEEK_SET, nullptr, error) &&
         g_output_stream_writev_all(stream, parts, G_N_ELEMENTS(parts), nullptr, nullptr, error);
}

bool nfh_gltf_has_marker(const char *path)
{
  char prefix[HEADER_SIZE + sizeof JSON_PREFIX] = {};
  FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_fopen(path, "rb") : nullptr;
  const bool is_read = file && fread(prefix, sizeof prefix - 1, 1, file);
  g_clear_pointer(&file, fclose);
  return is_read && g_str_equal(prefix + HEADER_SIZE, JSON_PREFIX);
}
