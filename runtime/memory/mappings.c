#include "runtime/base/locks.h"
#include "runtime/memory/memory.h"
#include "runtime/os/tree.h"

#include <stdlib.h>

bool weft_memory_note_map(cl_mem memory, void *pointer)
{
    weft_lock(WEFT_LOCK_OF(MAPPINGS));
    struct weft_pointer_entry *entry = weft_pointer_map_add(&memory->mappings.pointers, pointer);
    if (entry) {
        entry->value++;
        memory->mappings.count++;
    }
    weft_unlock(WEFT_LOCK_OF(MAPPINGS));
    return entry != NULL;
}

bool weft_memory_note_unmap(cl_mem memory, const void *pointer)
{
    weft_lock(WEFT_LOCK_OF(MAPPINGS));
    struct weft_pointer_entry *entry = weft_pointer_map_find(&memory->mappings.pointers, pointer);
    memory->mappings.count -= entry != NULL;
    if (entry && --entry->value == 0)
        weft_pointer_map_remove(&memory->mappings.pointers, entry);
    weft_unlock(WEFT_LOCK_OF(MAPPINGS));
    return entry != NULL;
}

cl_uint weft_memory_map_count(cl_mem memory)
{
    weft_lock(WEFT_LOCK_OF(MAPPINGS));
    size_t count = memory->mappings.count;
    weft_unlock(WEFT_LOCK_OF(MAPPINGS));
    return (cl_uint)count;
}

void weft_mappings_free(struct weft_mappings *mappings)
{
    for (size_t i = 0; i < mappings->mirrored.capacity; i++) {
        struct weft_mirrored_map *map = (void *)mappings->mirrored.entries[i].value;
        for (struct weft_mirrored_map *next; map; map = next) {
            next = map->next;
            free(map);
        }
    }
    free(mappings->mirrored.entries);
    free(mappings->pointers.entries);
    weft_tree_free(&mappings->written, free);
}
