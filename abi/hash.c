#include "abi/hash.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stored formats are little-endian");

static const uint64_t initial_state[8] = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
};

static const uint8_t schedule[10][16] = {
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
    {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
    {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
    {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
    {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
    {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
    {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
    {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
    {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
    {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
};

static inline uint64_t rotate_right(uint64_t value, int count)
{
    return value >> count | value << (64 - count);
}

static inline void mix(uint64_t *v, int a, int b, int c, int d, uint64_t x, uint64_t y)
{
    v[a] += v[b] + x;
    v[d] = rotate_right(v[d] ^ v[a], 32);
    v[c] += v[d];
    v[b] = rotate_right(v[b] ^ v[c], 24);
    v[a] += v[b] + y;
    v[d] = rotate_right(v[d] ^ v[a], 16);
    v[c] += v[d];
    v[b] = rotate_right(v[b] ^ v[c], 63);
}

static void compress(struct weft_hasher *hasher, const uint8_t *block, size_t size, bool last)
{
    uint64_t m[16];
    uint64_t v[16];
    memcpy(m, block, sizeof m);
    memcpy(v, hasher->state, sizeof hasher->state);
    memcpy(v + 8, initial_state, sizeof initial_state);
    hasher->total += size;
    v[12] ^= hasher->total;
    if (last)
        v[14] = ~v[14];
#pragma GCC unroll 12
    for (int round = 0; round < 12; round++) {
        const uint8_t *s = schedule[round % 10];
        mix(v, 0, 4, 8, 12, m[s[0]], m[s[1]]);
        mix(v, 1, 5, 9, 13, m[s[2]], m[s[3]]);
        mix(v, 2, 6, 10, 14, m[s[4]], m[s[5]]);
        mix(v, 3, 7, 11, 15, m[s[6]], m[s[7]]);
        mix(v, 0, 5, 10, 15, m[s[8]], m[s[9]]);
        mix(v, 1, 6, 11, 12, m[s[10]], m[s[11]]);
        mix(v, 2, 7, 8, 13, m[s[12]], m[s[13]]);
        mix(v, 3, 4, 9, 14, m[s[14]], m[s[15]]);
    }
    for (int i = 0; i < 8; i++)
        hasher->state[i] ^= v[i] ^ v[i + 8];
}

void weft_hash_start(struct weft_hasher *hasher)
{
    memcpy(hasher->state, initial_state, sizeof initial_state);
    hasher->state[0] ^= 0x01010000 | sizeof(struct weft_hash); /* sequential, with no key */
    hasher->total = 0;
    hasher->waiting = 0;
}

void weft_hash_add(struct weft_hasher *hasher, const void *bytes, size_t size)
{
    const size_t block_size = sizeof hasher->block;
    const uint8_t *next = bytes;
    /* A full block waits until more follows, since the last one is compressed differently. */
    while (size) {
        if (hasher->waiting == block_size) {
            compress(hasher, hasher->block, block_size, false);
            hasher->waiting = 0;
        }
        for (; !hasher->waiting && size > block_size; next += block_size, size -= block_size)
            compress(hasher, next, block_size, false);
        size_t room = block_size - hasher->waiting;
        size_t taken = size < room ? size : room;
        memcpy(hasher->block + hasher->waiting, next, taken);
        hasher->waiting += taken;
        next += taken;
        size -= taken;
    }
}

void weft_hash_add_part(struct weft_hasher *hasher, const void *bytes, size_t size)
{
    uint64_t prefix = size;
    weft_hash_add(hasher, &prefix, sizeof prefix);
    weft_hash_add(hasher, bytes, size);
}

struct weft_hash weft_hash_finish(struct weft_hasher *hasher)
{
    memset(hasher->block + hasher->waiting, 0, sizeof hasher->block - hasher->waiting);
    compress(hasher, hasher->block, hasher->waiting, true);
    struct weft_hash hash;
    memcpy(hash.bytes, hasher->state, sizeof hash.bytes);
    return hash;
}

struct weft_hash weft_hash_of(const void *bytes, size_t size)
{
    struct weft_hasher hasher;
    weft_hash_start(&hasher);
    weft_hash_add(&hasher, bytes, size);
    return weft_hash_finish(&hasher);
}

bool weft_hash_equal(const struct weft_hash *a, const struct weft_hash *b)
{
    return memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}
