/* What is mapped, from when a map command runs until its unmap does. When they were enqueued says
 * nothing about a kernel that runs between them. */
#include "runtime/exec/transfer.h"
#include "runtime/memory/memory.h"
#include "runtime/sanitize/blocks.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/readback.h"
#include "runtime/sanitize/touches.h"

#include <stdlib.h>
#include <string.h>

struct map {
    struct map *next;
    cl_mem owner; /* null for shared memory */
    const void *pointer;
    uintptr_t start;
    size_t size;
    bool writes;
    struct weft_box box;
    size_t region[3];
};

static struct map *maps;

struct noted_command {
    struct weft_command command;
    struct weft_command *inner;
    struct map map;
};

static bool overlaps(const struct map *map, uintptr_t start, size_t size)
{
    return map->start - start < size || start - map->start < map->size;
}

enum weft_mapped weft_how_mapped(uintptr_t start, size_t size)
{
    enum weft_mapped how = WEFT_NOT_MAPPED;
    weft_lock(&weft_blocks_lock);
    for (const struct map *map = maps; map && how != WEFT_MAPPED_TO_WRITE; map = map->next)
        if (overlaps(map, start, size))
            how = map->writes ? WEFT_MAPPED_TO_WRITE : WEFT_MAPPED_TO_READ;
    weft_unlock(&weft_blocks_lock);
    return how;
}

static void unlink_map(struct map **link)
{
    struct map *map = *link;
    *link = map->next;
    free(map);
}

void weft_forget_maps(cl_mem owner, uintptr_t start, size_t size)
{
    weft_lock(&weft_blocks_lock);
    for (struct map **link = &maps; *link;) {
        if ((*link)->owner == owner && overlaps(*link, start, size))
            unlink_map(link);
        else
            link = &(*link)->next;
    }
    weft_unlock(&weft_blocks_lock);
}

void weft_check_memory_destroyed(cl_mem memory)
{
    weft_forget_maps(memory, 0, SIZE_MAX);
    if (memory->parent)
        return;
    struct weft_extent all = {(uintptr_t)memory->data, (uintptr_t)memory->data + memory->size};
    weft_close_loans(weft_host_extent(memory, all));
    if (memory->storage.block && memory->type == CL_MEM_OBJECT_BUFFER)
        weft_retire_block(memory->data, false);
    else
        weft_forget_touches(all);
}

static cl_int run_inner(const struct noted_command *noted)
{
    return noted->inner->kind->run ? noted->inner->kind->run(noted->inner) : CL_SUCCESS;
}

/* Fine-grained memory needs no map, so one changes nothing. */
static bool excludes_kernels(const struct map *map)
{
    struct weft_block *block = map->owner ? NULL : weft_block_at(map->start);
    bool excludes = map->owner || (block && !(block->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER));
    weft_block_unref(block);
    return excludes;
}

static void touch(const struct map *map, enum weft_loan_kind loan)
{
    weft_touch_box(&map->box, map->region, map->writes ? WEFT_WRITES : WEFT_READS, loan);
}

static cl_int run_map(struct weft_command *command)
{
    const struct noted_command *noted = (struct noted_command *)command;
    const struct weft_box *box = &noted->map.box;
    if (!box->owner)
        weft_report_if_freed(box->start);
    if (noted->map.writes)
        weft_transfer_labels(box, NULL, noted->map.region);
    else if (!box->owner || !box->owner->host_pointer)
        weft_check_readback(box, noted->map.region);
    struct map *map = excludes_kernels(&noted->map) ? malloc(sizeof *map) : NULL;
    if (map) {
        *map = noted->map;
        /* The host may be using these bytes through an earlier map. */
        touch(map, weft_how_mapped(map->start, map->size) ? WEFT_NO_LOAN : WEFT_LOAN_MAP);
        weft_lock(&weft_blocks_lock);
        map->next = maps;
        maps = map;
        weft_unlock(&weft_blocks_lock);
    }
    return run_inner(noted);
}

static cl_int run_unmap(struct weft_command *command)
{
    const struct noted_command *noted = (struct noted_command *)command;
    weft_lock(&weft_blocks_lock);
    struct map **link = &maps;
    while (*link && ((*link)->owner != noted->map.owner || (*link)->pointer != noted->map.pointer))
        link = &(*link)->next;
    struct map ended = *link ? **link : (struct map){0};
    if (*link)
        unlink_map(link);
    weft_unlock(&weft_blocks_lock);
    touch(&ended, WEFT_NO_LOAN);
    return run_inner(noted);
}

static void release(struct weft_command *command)
{
    weft_command_discard(((struct noted_command *)command)->inner);
}

static struct noted_command *wrap(struct weft_command *inner, const struct weft_command_kind *kind,
                                  cl_mem owner, const void *pointer)
{
    if (!inner)
        return NULL;
    struct noted_command *noted =
        weft_command_new(inner->event.queue, inner->event.type, kind, sizeof *noted);
    if (!noted) {
        weft_command_discard(inner);
        return NULL;
    }
    noted->command.flags = inner->flags;
    noted->inner = inner;
    noted->map = (struct map){.owner = owner, .pointer = pointer};
    return noted;
}

struct weft_command *weft_check_map(struct weft_command *map, const struct weft_box *box,
                                    const size_t region[3], cl_map_flags flags, const void *pointer)
{
    static const struct weft_command_kind kind = {run_map, release};
    struct noted_command *noted = wrap(map, &kind, box->owner, pointer);
    if (!noted)
        return NULL;
    noted->map.box = *box;
    memcpy(noted->map.region, region, sizeof noted->map.region);
    noted->map.start = (uintptr_t)box->start;
    noted->map.writes = flags != CL_MAP_READ;
    weft_box_extent(box, region, &noted->map.size);
    return &noted->command;
}

struct weft_command *weft_check_unmap(struct weft_command *unmap, cl_mem owner, const void *pointer)
{
    static const struct weft_command_kind kind = {run_unmap, release};
    return (struct weft_command *)wrap(unmap, &kind, owner, pointer);
}
