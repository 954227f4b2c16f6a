#include "apply/memory-limit.h"

#include "io/error.h"

#include <glib/gi18n-lib.h>

#ifdef __linux__
#include <sys/resource.h>
#include <unistd.h>

/* The bytes that GIMP can still map, or G_MAXINT64 if it has no limit. */
static gint64 get_free_address_space()
{
  struct rlimit limit;
  g_autofree char *path = g_strdup_printf("/proc/%d/statm", getppid());
  g_autofree char *page_counts = nullptr;
  if (prlimit(getppid(), RLIMIT_AS, nullptr, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY ||
      !g_file_get_contents(path, &page_counts, nullptr, nullptr))
    return G_MAXINT64;
  return (gint64)limit.rlim_cur - g_ascii_strtoll(page_counts, nullptr, 10) * getpagesize();
}
#else
static gint64 get_free_address_space()
{
  return G_MAXINT64;
}
#endif

/* For thread stacks and the allocator's arenas. */
static constexpr gint64 RESERVE_SIZE = 256 << 20;

gboolean nfh_check_gimp_memory(const NfhStage *stage, GError **error)
{
  const gint64 available = get_free_address_space();
  if (available == G_MAXINT64)
    return TRUE;

  /* The commit can need a second copy, and the projection a third. GIMP swaps out the tiles that
   * exceed its cache. */
  static const int sample_sizes[] = {0, 1, 2, 4, 0, 2, 4, 8};
  const guint64 tile_bytes = (guint64)3 * stage->area.width * stage->area.height *
                             ((stage->type == GIMP_GRAY ? 1 : 3) + stage->has_alpha) *
                             sample_sizes[stage->precision / 100];
  g_autofree char *cache_option = gimp_gimprc_query("tile-cache-size");
  guint64 cache_size = G_MAXUINT64;
  if (cache_option)
    gimp_memsize_deserialize(cache_option, &cache_size);
  const gint64 required = (gint64)MIN(tile_bytes, cache_size) + RESERVE_SIZE;
  return required <= available ||
         nfh_set_error(error, NFH_ERROR_OUT_OF_MEMORY,
                       _("There is not enough memory: GIMP needs up to %d MB for the result, and "
                         "its address space limit leaves %d MB."),
                       (int)(required >> 20), (int)(MAX(available, 0) >> 20));
}
