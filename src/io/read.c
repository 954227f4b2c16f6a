#include "io/read.h"

#include "io/decoder.h"

#include <errno.h>
#include <glib/gstdio.h>

typedef struct {
  const char *name;
  bool (*decode)(NfhDecoder *decoder);
  const char *extensions[5];
  const char *signatures[7];
  bool is_headerless; /* its pixels may resemble another format's signature */
} InputFormat;

static const InputFormat input_formats[] = {
    {"R16", nfh_decode_r16, {"r16", "raw"}, .is_headerless = true},
    {"R32", nfh_decode_r32, {"r32"}, .is_headerless = true},
    {"HGT", nfh_decode_hgt, {"hgt"}, .is_headerless = true},
    {"PNG", nfh_decode_png, {"png"}, .signatures = {"\x89PNG"}},
    {"JPEG", nfh_decode_jpeg, {"jpg", "jpeg", "jpe"}, .signatures = {"\xff\xd8\xff"}},
    {"TIFF", nfh_decode_tiff, {"tif", "tiff"}, .signatures = {"II*", "II+", "MM"}},
    {"EXR", nfh_decode_exr, {"exr"}, .signatures = {"v/1\x01"}},
    {"DDS", nfh_decode_dds, {"dds"}, .signatures = {"DDS "}},
    {"BMP", nfh_decode_bmp, {"bmp"}, .signatures = {"BM"}},
    {"HDR", nfh_decode_hdr, {"hdr"}, .signatures = {"#?"}},
    {"PNM",
     nfh_decode_pnm,
     {"pgm", "ppm", "pnm", "pfm"},
     .signatures = {"P2", "P3", "P5", "P6", "Pf", "PF"}},
    {"GIF", nfh_validate_gif, .signatures = {"GIF8"}},
    {"TGA", nfh_decode_tga, .extensions = {"tga"}},
    {"PCX", nfh_decode_pcx, .extensions = {"pcx"}},
    {},
};

static const InputFormat *find_format_by_extension(const char *name)
{
  const char *dot = strrchr(name, '.');
  for (const InputFormat *format = input_formats; dot && format->name; format++)
    for (const char *const *extension = format->extensions; *extension; extension++)
      if (g_ascii_strcasecmp(dot + 1, *extension) == 0)
        return format;
  return nullptr;
}

static const InputFormat *find_format_by_signature(const char *start)
{
  for (const InputFormat *format = input_formats; format->name; format++)
    for (const char *const *signature = format->signatures; *signature; signature++)
      if (g_str_has_prefix(start, *signature))
        return format;
  return nullptr;
}

bool nfh_has_readable_extension(const char *name)
{
  return find_format_by_extension(name);
}

void nfh_decoder_run(NfhDecoder *decoder)
{
  char start[8] = {};
  const size_t start_size = fread(start, 1, sizeof start - 1, decoder->file);
  if (start_size == 0 || fseeko(decoder->file, 0, SEEK_END) != 0) {
    nfh_set_error(&decoder->error, NFH_ERROR_CORRUPT_FILE, _("The file is empty."));
    return;
  }
  decoder->file_size = ftello(decoder->file);

  const InputFormat *named_format = find_format_by_extension(decoder->name);
  const InputFormat *format =
      named_format && named_format->is_headerless ? named_format : find_format_by_signature(start);
  if (!format && named_format && !named_format->signatures[0])
    format = named_format;
  if (format) {
    decoder->format_name = format->name;
    if (nfh_decoder_seek(decoder, 0, SEEK_SET))
      format->decode(decoder);
  } else if (named_format) {
    nfh_set_error(&decoder->error, NFH_ERROR_UNSUPPORTED_FORMAT,
                  _("The file does not start with the %s signature. It is corrupt, or has another "
                    "format."),
                  named_format->name);
  } else {
    nfh_set_error(&decoder->error, NFH_ERROR_UNSUPPORTED_FORMAT,
                  _("The file's format is not supported."));
  }
}

/* With a null `store`, only probes. */
static bool decode_file(const char *path, const NfhReadOptions *options, NfhFileInfo *info,
                        NfhPixelStore **store, GError **error)
{
  /* Opening a FIFO would block. */
  if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return nfh_set_error(error, NFH_ERROR_INVALID_ARGUMENT, _("It is not a regular file."));
  g_autofree char *name = g_path_get_basename(path);
  g_auto(NfhDecoder) decoder = {.file = g_fopen(path, "rb"),
                                .name = name,
                                .options = options ? *options : (NfhReadOptions){},
                                .is_probe = !store};
  if (!decoder.file) {
    const char *cause = g_strerror(errno);
    return nfh_set_error(error, NFH_ERROR_NOT_FOUND, _("The file cannot be opened: %s."), cause);
  }

  nfh_decoder_run(&decoder);
  if (decoder.error) {
    g_propagate_error(error, g_steal_pointer(&decoder.error));
    return false;
  }
  if (info)
    *info = decoder.info;
  if (store)
    *store = g_steal_pointer(&decoder.store);
  return true;
}

bool nfh_probe_file(const char *path, const NfhReadOptions *options, NfhFileInfo *info,
                    GError **error)
{
  return decode_file(path, options, info, nullptr, error);
}

NfhPixelStore *nfh_read_file(const char *path, const NfhReadOptions *options, NfhFileInfo *info,
                             GError **error)
{
  NfhPixelStore *store = nullptr;
  decode_file(path, options, info, &store, error);
  return store;
}

bool nfh_file_has_marker(const char *path, const char *map_name)
{
  NfhFileInfo info = {};
  return nfh_probe_file(path, nullptr, &info, nullptr) && info.map_name[0] &&
         g_str_equal(info.map_name, map_name);
}
