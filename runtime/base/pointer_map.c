/* Linear probing, at most half full, with Fibonacci hashing (Knuth, volume 3, section 6.4). */
#include "runtime/base/pointer_map.h"

#include <stdbool.h>
#include <stdlib.h>

static size_t home_of(const struct weft_pointer_map *map, const void *key)
{
    return (uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - __builtin_ctzll(map->capacity));
}

/* The key's entry, or the empty one where it belongs. */
static struct weft_pointer_entry *probe(const struct weft_pointer_map *map, const void *key)
{
    size_t index = home_of(map, key);
    while (map->entries[index].key && map->entries[index].key != key)
        index = (index + 1) & (map->capacity - 1);
    return &map->entries[index];
}

struct weft_pointer_entry *weft_pointer_map_find(const struct weft_pointer_map *map,
                                                 const void *key)
{
    struct weft_pointer_entry *entry = map->count ? probe(map, key) : NULL;
    return entry && entry->key ? entry : NULL;
}

static bool grow(struct weft_pointer_map *map)
{
    struct weft_pointer_map grown = {NULL, map->count, map->capacity ? 2 * map->capacity : 4};
    grown.entries = calloc(grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            *probe(&grown, map->entries[i].key) = map->entries[i];
    free(map->entries);
    *map = grown;
    return true;
}

struct weft_pointer_entry *weft_pointer_map_add(struct weft_pointer_map *map, const void *key)
{
    if (2 * map->count >= map->capacity && !grow(map))
        return NULL;
    struct weft_pointer_entry *entry = probe(map, key);
    map->count += !entry->key;
    entry->key = key;
    return entry;
}

/* Moves back each later entry of the run whose probe would otherwise stop at the hole. */
void weft_pointer_map_remove(struct weft_pointer_map *map, struct weft_pointer_entry *entry)
{
    size_t mask = map->capacity - 1, hole = (size_t)(entry - map->entries);
    for (size_t at = (hole + 1) & mask; map->entries[at].key; at = (at + 1) & mask) {
        if (((at - home_of(map, map->entries[at].key)) & mask) >= ((at - hole) & mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole] = (struct weft_pointer_entry){0};
    map->count--;
}
