#include "compiler/support/memory.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 64 * 1024 };

struct chunk {
    struct chunk *previous;
    size_t used, size;
    alignas(max_align_t) char bytes[];
};

static _Thread_local struct chunk *newest;

void *weft_job_memory(size_t bytes)
{
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!newest || newest->size - newest->used < bytes) {
        size_t size = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        struct chunk *chunk = malloc(sizeof *chunk + size);
        if (!chunk)
            abort();
        *chunk = (struct chunk){.previous = newest, .size = size};
        newest = chunk;
    }
    newest->used += bytes;
    return memset(newest->bytes + newest->used - bytes, 0, bytes);
}

void weft_free_job_memory(void)
{
    while (newest) {
        struct chunk *previous = newest->previous;
        free(newest);
        newest = previous;
    }
}

void weft_list_add(struct weft_list *list, void *item)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 4;
        void **grown = WEFT_NEW(void *, list->capacity);
        for (size_t i = 0; i < list->count; i++)
            grown[i] = list->items[i];
        list->items = grown;
    }
    list->items[list->count++] = item;
}

bool weft_list_has(const struct weft_list *list, const void *item)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == item)
            return true;
    return false;
}

static struct weft_map_entry *find(const struct weft_map *map, const void *key)
{
    size_t at = ((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
    for (;; at++) {
        struct weft_map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

void *weft_map_get(const struct weft_map *map, const void *key)
{
    return map->count ? find(map, key)->value : NULL;
}

void weft_map_put(struct weft_map *map, const void *key, void *value)
{
    if (2 * map->count >= map->capacity) {
        struct weft_map old = *map;
        map->capacity = old.capacity ? 4 * old.capacity : 16;
        map->entries = WEFT_NEW(struct weft_map_entry, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key)
                *find(map, old.entries[i].key) = old.entries[i];
    }
    struct weft_map_entry *entry = find(map, key);
    map->count += !entry->key;
    *entry = (struct weft_map_entry){key, value};
}

bool weft_map_mark(struct weft_map *map, void *key)
{
    if (weft_map_get(map, key))
        return false;
    weft_map_put(map, key, key);
    return true;
}
