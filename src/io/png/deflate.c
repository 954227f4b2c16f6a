#include "io/png/deflate.h"

#define ZLIB_CONST
#include <zlib.h>

static size_t deflate_blocks(NfhDeflateSearch search, const uint8_t *input, size_t size,
                             uint8_t *output, size_t capacity)
{
  constexpr int MEMORY_LEVEL = 8;
  z_stream stream = {.next_in = input, .avail_in = size, .next_out = output, .avail_out = capacity};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL,
                   search == NFH_DEFLATE_SEARCH_NEAR ? Z_RLE : Z_DEFAULT_STRATEGY) != Z_OK)
    return 0;
  /* A quarter of the default chain length halves the time on smooth maps, for 1 to 7% in size. */
  deflateTune(&stream, 8, 16, 258, 32);
  const bool ok = deflate(&stream, Z_SYNC_FLUSH) == Z_OK && stream.avail_out > 0;
  deflateEnd(&stream);
  return ok ? stream.total_out : 0;
}

static void *create_inflater()
{
  g_autofree z_stream *stream = g_new0(z_stream, 1);
  return inflateInit(stream) == Z_OK ? g_steal_pointer(&stream) : nullptr;
}

static bool inflate_buffers(void *inflater, NfhInflateBuffers *buffers)
{
  z_stream *stream = inflater;
  stream->next_in = buffers->input;
  stream->avail_in = buffers->input_size;
  stream->next_out = buffers->output;
  stream->avail_out = buffers->output_size;
  const int result = inflate(stream, Z_NO_FLUSH);
  nfh_inflate_buffers_advance(buffers, stream->avail_in, stream->avail_out);
  return result == Z_OK || result == Z_BUF_ERROR ||
         (result == Z_STREAM_END && stream->avail_out == 0);
}

static void free_inflater(void *inflater)
{
  inflateEnd(inflater);
  g_free(inflater);
}

static uint32_t update_crc32(uint32_t crc, const uint8_t *bytes, size_t size)
{
  return crc32_z(crc, bytes, size);
}

static uint32_t compute_adler32(const uint8_t *bytes, size_t size)
{
  return adler32_z(1, bytes, size);
}

const NfhDeflateCodec nfh_zlib_codec = {deflate_blocks, create_inflater, inflate_buffers,
                                        free_inflater,  update_crc32,    compute_adler32};

const NfhDeflateCodec *nfh_get_deflate_codec()
{
#ifdef NFH_USE_CODEC_MODULES
  const NfhDeflateCodec *isal = nfh_load_codec_symbol("isal", "nfh_isal_codec", nullptr);
  return isal ? isal : &nfh_zlib_codec;
#else
  return &nfh_isal_codec;
#endif
}

typedef struct {
  const NfhDeflateCodec *codec;
  NfhDeflateSearch search;
} Method;

/* `scratch` receives the compressed samples. */
static Method select_method(const NfhDeflateCodec *codec, const uint8_t *sample, size_t size,
                            uint8_t *scratch, size_t capacity)
{
  const Method methods[] = {{codec, NFH_DEFLATE_SEARCH_NEAR},
                            {codec, NFH_DEFLATE_SEARCH_FAST},
                            {codec, NFH_DEFLATE_SEARCH_THOROUGH},
                            {&nfh_zlib_codec, NFH_DEFLATE_SEARCH_NEAR},
                            {&nfh_zlib_codec, NFH_DEFLATE_SEARCH_THOROUGH}};
  size_t sizes[G_N_ELEMENTS(methods)], min_size = size, method_count = 0;
  /* zlib is slow, and is smaller only on data that compresses well. */
  for (; method_count < G_N_ELEMENTS(methods) &&
         (methods[method_count].codec == codec || 3 * min_size < size);
       method_count++) {
    sizes[method_count] = methods[method_count].codec->deflate(methods[method_count].search, sample,
                                                               size, scratch, capacity);
    min_size = MIN(min_size, sizes[method_count]);
  }
  for (size_t i = 0; i < method_count; i++) {
    /* A nearly constant sample does not show that a near search suits the rest of the input. */
    const bool is_representative =
        methods[i].search != NFH_DEFLATE_SEARCH_NEAR || 32 * sizes[i] > size;
    if (is_representative && sizes[i] <= min_size + min_size / 10)
      return methods[i];
  }
  return methods[method_count - 1];
}

size_t nfh_deflate_adaptively(const NfhDeflateCodec *codec, const uint8_t *input, size_t size,
                              uint8_t *output, size_t capacity)
{
  constexpr size_t MIN_SAMPLE_SIZE = 24 << 10;
  if (size > 2 * MIN_SAMPLE_SIZE) {
    const size_t sample_size = MAX(size / 48, MIN_SAMPLE_SIZE);
    const Method method =
        select_method(codec, input + (size - sample_size) / 2, sample_size, output, capacity);
    const size_t compressed_size =
        method.codec->deflate(method.search, input, size, output, capacity);
    if (compressed_size > size / 64 || method.codec == &nfh_zlib_codec)
      return compressed_size;
  }
  /* On small or nearly constant input, zlib's default is fast enough. */
  return deflate_blocks(NFH_DEFLATE_SEARCH_THOROUGH, input, size, output, capacity);
}
