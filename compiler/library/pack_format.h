/* A pack is a count, entries sorted by key, and then the strings and bitcode modules that they
 * point to. It lives only inside one build of the compiler. */
#ifndef WEFT_COMPILER_LIBRARY_PACK_FORMAT_H
#define WEFT_COMPILER_LIBRARY_PACK_FORMAT_H

#include <stdint.h>

/* The section that ELEMENTWISE, in builtins/families.h, puts a function in. */
#define WEFT_ELEMENTWISE_SECTION "elementwise"

/* Offsets are from the start of the pack's data, which follows the entries. */
struct weft_pack_entry {
    uint32_t key;
    uint32_t symbol;
    uint32_t module; /* defines the symbol, as linkonce_odr */
    uint32_t module_size;
    uint32_t is_elementwise;
};

struct weft_pack {
    uint32_t count;
    struct weft_pack_entry entries[];
};

static inline const char *weft_pack_data(const struct weft_pack *pack, uint32_t offset)
{
    return (const char *)&pack->entries[pack->count] + offset;
}

#endif
