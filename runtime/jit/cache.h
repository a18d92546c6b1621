/* The disk cache: bytes by key. One that is absent, full or damaged only costs time. */
#ifndef WEFT_RUNTIME_JIT_CACHE_H
#define WEFT_RUNTIME_JIT_CACHE_H

#include "abi/hash.h"

#include "abi/tool.h"

/* Null on a miss. The caller frees the bytes. */
void *weft_cache_find(const struct weft_hash *key, size_t *size);
void weft_cache_store(const struct weft_hash *key, const void *bytes, size_t size);

/* False if every lookup is sure to miss. */
bool weft_cache_exists(void);

/* For the weft command. Clearing leaves the files that are not entries. */
void weft_cache_describe(struct weft_cache_state *state, bool clear_first);

#endif
