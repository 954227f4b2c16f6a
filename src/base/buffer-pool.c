#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for madvise() */
#include "base/buffer-pool.h"

#include <stdckdint.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#endif

static constexpr size_t ALIGNMENT = 64;
static constexpr size_t HUGE_PAGE_SIZE = 2 << 20;
static constexpr size_t MAX_IDLE_BYTES = 24 << 20;

/* Lies directly before its buffer. */
typedef struct Header Header;
struct Header {
  void *allocation;
  size_t capacity;
  Header *next;
};

struct NfhBufferPool {
  NfhBufferPool *next;
  atomic_bool is_busy;
  Header *idle_buffers; /* the most recently released first */
};

static thread_local NfhBufferPool *current_pool;

static NfhBufferPool *add_pool(NfhBufferPools *pools)
{
  NfhBufferPool *pool = malloc(sizeof *pool);
  if (!pool)
    return nullptr;
  *pool = (NfhBufferPool){pools->first, true, nullptr};
  while (!atomic_compare_exchange_weak(&pools->first, &pool->next, pool))
    continue;
  return pool;
}

NfhBufferPool *nfh_buffer_pools_enter(NfhBufferPools *pools)
{
  if (current_pool)
    return current_pool;
  NfhBufferPool *pool = pools->first;
  while (pool && atomic_exchange(&pool->is_busy, true))
    pool = pool->next;

  /* If this allocation fails, the block runs without a pool. */
  if (!pool)
    pool = add_pool(pools);
  current_pool = pool;
  return nullptr;
}

void nfh_buffer_pools_leave(NfhBufferPool *previous)
{
  if (current_pool != previous)
    current_pool->is_busy = false;
  current_pool = previous;
}

/* Frees the least recently released buffers until the rest total at most `max_bytes`. */
static void trim_pool(NfhBufferPool *pool, size_t max_bytes)
{
  for (Header **link = &pool->idle_buffers, *header; (header = *link);)
    if (header->capacity <= max_bytes) {
      max_bytes -= header->capacity;
      link = &header->next;
    } else {
      *link = header->next;
      free(header->allocation);
    }
}

void nfh_buffer_pools_clear(NfhBufferPools *pools)
{
  for (NfhBufferPool *pool = atomic_exchange(&pools->first, nullptr), *next; pool; pool = next) {
    next = pool->next;
    trim_pool(pool, 0);
    free(pool);
  }
}

/* The most recently released buffer of 1 to 2 times `size`, as it is the likeliest to be cached. */
static Header *take_idle_buffer(NfhBufferPool *pool, size_t size)
{
  for (Header **link = &pool->idle_buffers, *header; (header = *link); link = &header->next)
    if (header->capacity >= size && header->capacity / 2 <= size) {
      *link = header->next;
      return header;
    }
  return nullptr;
}

void nfh_request_huge_pages(void *memory, size_t size)
{
#ifdef __linux__
  const size_t offset = -(uintptr_t)memory % HUGE_PAGE_SIZE;
  if (memory && size >= offset + HUGE_PAGE_SIZE)
    madvise((uint8_t *)memory + offset, size - offset, MADV_HUGEPAGE);
#endif
}

void *nfh_buffer_acquire(size_t size)
{
  Header *header = current_pool ? take_idle_buffer(current_pool, size) : nullptr;
  if (!header) {
    const size_t alignment = size < HUGE_PAGE_SIZE ? ALIGNMENT : HUGE_PAGE_SIZE;
    size_t total;
    uint8_t *allocation =
        ckd_add(&total, size, alignment + sizeof *header) ? nullptr : malloc(total);
    if (!allocation)
      return nullptr;
    ASAN_POISON_MEMORY_REGION(allocation, total);
    header = (Header *)(allocation + -((uintptr_t)allocation + sizeof *header) % alignment);
    nfh_request_huge_pages(header + 1, size);
    ASAN_UNPOISON_MEMORY_REGION(header, sizeof *header);
    *header = (Header){allocation, size ? size : 1, nullptr};
  }
  ASAN_UNPOISON_MEMORY_REGION(header + 1, size);
  return header + 1;
}

void nfh_buffer_release(void *buffer)
{
  if (!buffer)
    return;
  Header *header = (Header *)buffer - 1;
  if (!current_pool) {
    free(header->allocation);
    return;
  }
  ASAN_POISON_MEMORY_REGION(buffer, header->capacity);
  header->next = current_pool->idle_buffers;
  current_pool->idle_buffers = header;
  trim_pool(current_pool, MAX_IDLE_BYTES);
}
