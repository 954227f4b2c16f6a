#include "io/pixel-store.h"

#include "base/buffer-pool.h"
#include "io/error.h"
#include "plan/plan.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>

constexpr gint64 MAX_PIXEL_COUNT = 1 << 30;
constexpr gsize MAX_MEMORY_SIZE = 640 << 20;
constexpr ptrdiff_t READ_BUFFER_SIZE = 1 << 20;

struct NfhPixelStore {
  NfhMemoryImage memory; /* its pixels are null if they are in `file` */
  GFile *file;
  GFileIOStream *stream;
  GMutex mutex; /* guards the position of `stream` */
};

bool nfh_check_image_size(gint64 width, gint64 height, GError **error)
{
  if (width < 1 || height < 1)
    return nfh_set_error(error, NFH_ERROR_CORRUPT_FILE,
                         _("The size is %.0f × %.0f; the minimum is 1 × 1."), (double)width,
                         (double)height);
  if (MAX(width, height) > NFH_MAX_EDGE_LENGTH || width * height > MAX_PIXEL_COUNT)
    return nfh_set_error(error, NFH_ERROR_LIMIT_EXCEEDED,
                         _("The size is %.0f × %.0f; the limit is 32768 × 32768 pixels in total, "
                           "and %d on an edge."),
                         (double)width, (double)height, NFH_MAX_EDGE_LENGTH);
  return true;
}

void *nfh_allocate_pixels(gsize size)
{
  uint8_t *pixels = g_try_malloc0(size);
  if (pixels)
    nfh_request_huge_pages(pixels, size);
  return pixels;
}

/* Copies `view` from or to the temporary file. */
static bool transfer_view(NfhPixelStore *store, NfhAccess access, const NfhImageView *view,
                          GError **error)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
  GIOStream *stream = G_IO_STREAM(store->stream);
  const ptrdiff_t pixel_size = nfh_format_get_pixel_size(store->memory.image.format);
  const gsize row_size = view->rect.width * pixel_size;
  for (int y = 0; y < view->rect.height; y++) {
    uint8_t *row = view->pixels + y * view->stride;
    const goffset offset =
        (goffset)(view->rect.y + y) * store->memory.view.stride + view->rect.x * pixel_size;
    gsize size;
    if (!g_seekable_seek(G_SEEKABLE(stream), offset, G_SEEK_SET, nullptr, error) ||
        !(access == NFH_READ ? g_input_stream_read_all(g_io_stream_get_input_stream(stream), row,
                                                       row_size, &size, nullptr, error)
                             : g_output_stream_write_all(g_io_stream_get_output_stream(stream), row,
                                                         row_size, &size, nullptr, error)))
      return false;
  }
  return true;
}

static void visit_file(const NfhImage *image, NfhAccess access, NfhRect area, NfhVisitor visitor,
                       void *context)
{
  const ptrdiff_t stride = area.width * nfh_format_get_pixel_size(image->format);
  const int row_count = nfh_clamp(READ_BUFFER_SIZE / stride, 1, area.height);
  g_autofree uint8_t *pixels = g_malloc_n(row_count, stride);
  for (int y = area.y; y < area.y + area.height; y += row_count) {
    const NfhImageView view = {
        nfh_rect_intersect((NfhRect){area.x, y, area.width, row_count}, area), pixels, stride};
    /* A visit cannot fail, and continuing would write a wrong map. */
    g_autoptr(GError) error = nullptr;
    if (!transfer_view((NfhPixelStore *)image, NFH_READ, &view, &error))
      g_error("Cannot read the temporary pixel file: %s", error->message);
    visitor(&view, context);
  }
}

static bool create_file(NfhPixelStore *store, goffset size, GError **error)
{
  store->memory.image.visit = visit_file;
  store->file = g_file_new_tmp("nfh-XXXXXX", &store->stream, error);
  if (!store->file)
    return false;
  /* Except on Windows an open file can be deleted, and then a kill leaves nothing behind. */
  if (g_file_delete(store->file, nullptr, nullptr))
    g_clear_object(&store->file);
  return g_seekable_truncate(G_SEEKABLE(store->stream), size, nullptr, error);
}

NfhPixelStore *nfh_pixel_store_new_with_limit(NfhPixelFormat format, gint64 width, gint64 height,
                                              gsize max_memory_size, GError **error)
{
  if (!nfh_check_image_size(width, height, error))
    return nullptr;
  const gsize size = width * height * nfh_format_get_pixel_size(format);
  const bool is_in_memory = size <= max_memory_size;
  g_autoptr(NfhPixelStore) store = g_new0(NfhPixelStore, 1);
  g_mutex_init(&store->mutex);
  store->memory = nfh_memory_image_make(format, width, height,
                                        is_in_memory ? nfh_allocate_pixels(size) : nullptr);
  const bool ok =
      is_in_memory ? nfh_check_status(store->memory.view.pixels ? NFH_OK : NFH_OUT_OF_MEMORY, error)
                   : create_file(store, size, error);
  return ok ? g_steal_pointer(&store) : nullptr;
}

NfhPixelStore *nfh_pixel_store_new(NfhPixelFormat format, gint64 width, gint64 height,
                                   GError **error)
{
  return nfh_pixel_store_new_with_limit(format, width, height, MAX_MEMORY_SIZE, error);
}

void nfh_pixel_store_free(NfhPixelStore *store)
{
  g_clear_object(&store->stream);
  if (store->file)
    g_file_delete(store->file, nullptr, nullptr);
  g_clear_object(&store->file);
  g_mutex_clear(&store->mutex);
  g_free(store->memory.view.pixels);
  g_free(store);
}

bool nfh_pixel_store_write(NfhPixelStore *store, const NfhImageView *view, GError **error)
{
  if (store->stream)
    return transfer_view(store, NFH_WRITE, view, error);
  const NfhPixelFormat format = store->memory.image.format;
  const NfhImageView destination = nfh_image_view_crop(&store->memory.view, format, view->rect);
  for (int y = 0; y < view->rect.height; y++)
    memcpy(destination.pixels + y * destination.stride, view->pixels + y * view->stride,
           view->rect.width * nfh_format_get_pixel_size(format));
  return true;
}

const NfhImage *nfh_pixel_store_get_image(const NfhPixelStore *store)
{
  return &store->memory.image;
}
