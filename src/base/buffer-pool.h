/* Cache-line aligned buffers that consecutive blocks reuse. Without reuse, the C library returns
 * each block's planes to the system, and the page faults cost more than the arithmetic. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

typedef struct NfhBufferPool NfhBufferPool;

/* One pool for each block that runs concurrently. Zero-initialize it. */
typedef struct {
  _Atomic(NfhBufferPool *) first;
} NfhBufferPools;

/* Makes an idle pool the calling thread's, unless it has one, and returns the previous one, which
 * nfh_buffer_pools_leave() restores. */
NfhBufferPool *nfh_buffer_pools_enter(NfhBufferPools *pools);
void nfh_buffer_pools_leave(NfhBufferPool *previous);

/* Frees the pools, which must all be idle. Buffers that are in use stay valid. */
void nfh_buffer_pools_clear(NfhBufferPools *pools);

/* Uses the calling thread's pool, if it has one. Returns nullptr if the allocation fails. */
[[nodiscard]] void *nfh_buffer_acquire(size_t size);

/* Accepts nullptr, and buffers that another thread acquired. */
void nfh_buffer_release(void *buffer);

/* A hint for memory that has not been touched yet, which saves most of its page faults. Accepts
 * nullptr. */
void nfh_request_huge_pages(void *memory, size_t size);
