/* BLAKE2b with a 256-bit digest (RFC 7693), for cache keys and checksums. */
#ifndef WEFT_ABI_HASH_H
#define WEFT_ABI_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct weft_hash {
    uint8_t bytes[32];
};

struct weft_hasher {
    uint64_t state[8];
    uint64_t total;
    size_t waiting; /* bytes in `block` */
    uint8_t block[128];
};

void weft_hash_start(struct weft_hasher *hasher);
void weft_hash_add(struct weft_hasher *hasher, const void *bytes, size_t size);
/* Adds the size too, so that neighbouring parts of a key cannot run into each other. */
void weft_hash_add_part(struct weft_hasher *hasher, const void *bytes, size_t size);
struct weft_hash weft_hash_finish(struct weft_hasher *hasher);

struct weft_hash weft_hash_of(const void *bytes, size_t size);
bool weft_hash_equal(const struct weft_hash *a, const struct weft_hash *b);

#endif
