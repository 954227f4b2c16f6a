/* What the decoders of all formats share. A function here that returns false has set
 * decoder->error, or has completed a probe; either way its caller returns at once. */
#pragma once

#include "io/codec-module.h"
#include "io/error.h"
#include "io/packed-pixels.h"
#include "io/read.h"
#include "io/samples.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>

#ifdef G_OS_WIN32
#define flockfile _lock_file
#define funlockfile _unlock_file
#define getc_unlocked getc
#endif

typedef struct {
  FILE *file; /* at position 0 when a decoder starts */
  gint64 file_size;
  const char *name;        /* the file's base name */
  const char *format_name; /* for messages */
  NfhReadOptions options;
  bool is_probe;

  NfhFileInfo info;
  NfhPixelFormat format;
  NfhPixelStore *store;
  uint8_t *row; /* a buffer for one row in `format`, and NFH_PACKED_ROW_PADDING */
  GError *error;
} NfhDecoder;

/* Decodes decoder->file by its signature or its name. A failure sets decoder->error. */
void nfh_decoder_run(NfhDecoder *decoder);
void nfh_decoder_clear(NfhDecoder *decoder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NfhDecoder, nfh_decoder_clear)

bool nfh_decode_bmp(NfhDecoder *decoder);
bool nfh_decode_dds(NfhDecoder *decoder);
NFH_CODEC_EXPORT bool nfh_decode_exr(NfhDecoder *decoder);
bool nfh_decode_hdr(NfhDecoder *decoder);
bool nfh_decode_hgt(NfhDecoder *decoder);
bool nfh_decode_jpeg(NfhDecoder *decoder);
bool nfh_decode_pcx(NfhDecoder *decoder);
bool nfh_decode_png(NfhDecoder *decoder);
bool nfh_decode_pnm(NfhDecoder *decoder);
bool nfh_decode_r16(NfhDecoder *decoder);
bool nfh_decode_r32(NfhDecoder *decoder);
bool nfh_decode_tga(NfhDecoder *decoder);
NFH_CODEC_EXPORT bool nfh_decode_tiff(NfhDecoder *decoder);
bool nfh_validate_gif(NfhDecoder *decoder);

bool nfh_set_corrupt_error(GError **error, const char *format_name, const char *cause);

/* Each sets the error, unless there is one already. `field` is a name from the format's
 * specification, and is not translated. */
bool nfh_decoder_fail_corrupt(NfhDecoder *decoder, const char *cause);
bool nfh_decoder_fail_truncated(NfhDecoder *decoder);
bool nfh_decoder_fail_invalid(NfhDecoder *decoder, const char *field, gint64 value);
bool nfh_decoder_fail_unsupported(NfhDecoder *decoder, const char *field, gint64 value);

bool nfh_decoder_read(NfhDecoder *decoder, void *bytes, size_t size);
bool nfh_decoder_seek(NfhDecoder *decoder, gint64 offset, int whence);

/* For the one thread that is reading. */
static inline bool nfh_decoder_read_byte(NfhDecoder *decoder, uint8_t *byte)
{
  const int value = getc_unlocked(decoder->file);
  *byte = value;
  return value != EOF || nfh_decoder_fail_truncated(decoder);
}

/* For any thread. Returns the number of bytes read, and sets no error. */
size_t nfh_decoder_read_at(const NfhDecoder *decoder, gint64 offset, void *bytes, size_t size);

/* Records the map's name if `text`, of at most `size` bytes, is our marker. */
void nfh_decoder_parse_marker(NfhDecoder *decoder, const char *text, size_t size);

/* Ends the header, and allocates `store` and `row`. The file is truncated if it has fewer than
 * `min_bits_per_pixel` left, which is the format's best compression. */
bool nfh_decoder_begin_image(NfhDecoder *decoder, NfhPixelFormat format, gint64 width,
                             gint64 height, double min_bits_per_pixel);

/* Copy decoder->row to and from row `y` of the store. */
bool nfh_decoder_store_row(NfhDecoder *decoder, int y);
void nfh_decoder_load_row(NfhDecoder *decoder, int y);

/* How a file stores its rows. All zeros means in decoder->format, with the top row first. */
typedef struct {
  /* Optional; decodes the file's next row. It may use decoder->row as a scratch buffer. */
  bool (*read_row)(NfhDecoder *decoder, uint8_t *row, void *context);
  void *context;
  const NfhPackedFormat *packed; /* optional */
  bool is_word_aligned;          /* each row is padded to a multiple of 4 bytes */
  bool is_bottom_first;
} NfhRowLayout;

bool nfh_decoder_read_rows(NfhDecoder *decoder, NfhRowLayout layout);

/* Divides the stored colors by alpha. Unless the file declares them premultiplied, that is only
 * done if none exceeds an alpha below 1. */
bool nfh_decoder_unpremultiply(NfhDecoder *decoder, bool is_declared);
