#include "runtime/exec/mirror.h"

#include "runtime/base/locks.h"
#include "runtime/exec/empty.h"

#include <stdlib.h>
#include <string.h>

bool weft_shares_host_memory(cl_context context, cl_mem_flags flags, const void *host_ptr)
{
    struct weft_allocation shared;
    return flags & CL_MEM_USE_HOST_PTR &&
           (!context->limits->has_own_memory ||
            weft_allocation_find(&context->allocations, host_ptr, &shared));
}

static bool push_map(cl_mem memory, struct weft_mirrored_map *map)
{
    weft_lock(WEFT_LOCK_OF(MAPPINGS));
    struct weft_pointer_entry *entry =
        weft_pointer_map_add(&memory->mappings.mirrored, map->host.start);
    if (entry) {
        map->next = (void *)entry->value;
        entry->value = (uintptr_t)map;
    }
    weft_unlock(WEFT_LOCK_OF(MAPPINGS));
    return entry != NULL;
}

static struct weft_mirrored_map *pop_map(cl_mem memory, const void *pointer)
{
    weft_lock(WEFT_LOCK_OF(MAPPINGS));
    struct weft_pointer_entry *entry = weft_pointer_map_find(&memory->mappings.mirrored, pointer);
    struct weft_mirrored_map *map = entry ? (void *)entry->value : NULL;
    if (map && map->next)
        entry->value = (uintptr_t)map->next;
    else if (map)
        weft_pointer_map_remove(&memory->mappings.mirrored, entry);
    weft_unlock(WEFT_LOCK_OF(MAPPINGS));
    return map;
}

struct weft_command *weft_mirror_map(cl_command_queue queue, cl_command_type type,
                                     cl_map_flags flags, const struct weft_box *box,
                                     const size_t region[3])
{
    cl_mem memory = box->owner;
    struct weft_box host = {weft_mapped_pointer(memory, box->start), box->row_pitch,
                            box->slice_pitch, NULL};
    if (flags != CL_MAP_READ) {
        struct weft_mirrored_map *map = malloc(sizeof *map);
        if (!map)
            return NULL;
        *map = (struct weft_mirrored_map){.device = *box, .host = host};
        memcpy(map->region, region, sizeof map->region);
        if (!push_map(memory, map)) {
            free(map);
            return NULL;
        }
    }
    return flags == CL_MAP_WRITE_INVALIDATE_REGION
               ? weft_empty_command(queue, type, memory)
               : weft_copy_command(queue, type, &host, box, region);
}

struct weft_command *weft_mirror_unmap(cl_command_queue queue, cl_mem memory, const void *pointer)
{
    struct weft_mirrored_map *map = pop_map(memory, pointer);

    const cl_command_type type = CL_COMMAND_UNMAP_MEM_OBJECT;
    struct weft_command *command =
        map ? weft_copy_command(queue, type, &map->device, &map->host, map->region)
            : weft_empty_command(queue, type, memory);
    free(map);
    return command;
}
