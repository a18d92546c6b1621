/* A hash table from addresses to words. Unlike a tsearch tree it allocates nothing for each entry.
 */
#ifndef WEFT_RUNTIME_BASE_POINTER_MAP_H
#define WEFT_RUNTIME_BASE_POINTER_MAP_H

#include <stddef.h>
#include <stdint.h>

struct weft_pointer_entry {
    const void *key; /* null if the entry is empty */
    uintptr_t value;
};

/* All zero is empty. The owner frees `entries`. */
struct weft_pointer_map {
    struct weft_pointer_entry *entries;
    size_t count, capacity;
};

/* An entry is valid until the next is added or removed. */

/* Null if there is none. */
struct weft_pointer_entry *weft_pointer_map_find(const struct weft_pointer_map *map,
                                                 const void *key);
/* Finds the entry, or adds one whose value is 0. Null if memory runs out. */
struct weft_pointer_entry *weft_pointer_map_add(struct weft_pointer_map *map, const void *key);
void weft_pointer_map_remove(struct weft_pointer_map *map, struct weft_pointer_entry *entry);

#endif
