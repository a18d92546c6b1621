/* Checks each access to memory, and keeps those that would do harm from happening. */
#include "runtime/memory/memory.h"
#include "runtime/sanitize/findings.h"
#include "runtime/sanitize/races.h"

#include <stdalign.h>
#include <string.h>

#define ALWAYS_INLINE __attribute__((always_inline)) static inline

static bool is_inside(const struct weft_access *access)
{
    uint64_t offset = access->address - access->object->start, size = access->object->size;
    return offset <= size && access->size <= size - offset;
}

static void report(const struct weft_access *access, enum weft_finding_kind kind)
{
    if (weft_is_news(access->site, kind, WEFT_NO_SITE))
        weft_report_access(access, kind);
}

__attribute__((noinline)) static bool examine(struct weft_access *access, bool writes)
{
    const struct weft_site *site = &weft_watch.sites[access->site];
    if (access->object->variable == WEFT_HANDLE_UNKNOWN && !access->object->block)
        access->object =
            weft_object_at(access->item, access->address, site->flags & WEFT_SITE_IS_GLOBAL);
    const struct weft_watched *object = access->object;
    if (!is_inside(access)) {
        bool is_null = !object->start && object->variable != WEFT_HANDLE_UNKNOWN;
        report(access, is_null ? WEFT_FINDING_NULL : WEFT_FINDING_OUT_OF_BOUNDS);
        return false;
    }
    if ((access->address - object->start) & (site->alignment - 1)) {
        report(access, WEFT_FINDING_MISALIGNED);
        if (site->kind >= WEFT_SITE_ATOMIC_READ)
            return false;
    }
    if (object->cautions & WEFT_PARTLY_MAPPED &&
        weft_how_mapped(access->address, access->size) >=
            (writes ? WEFT_MAPPED_TO_READ : WEFT_MAPPED_TO_WRITE))
        report(access, WEFT_FINDING_MAPPED);
    bool reads = site->kind != WEFT_SITE_WRITE && site->kind != WEFT_SITE_PART_READ &&
                 site->kind != WEFT_SITE_ATOMIC_WRITE;
    if (reads && object->cautions & WEFT_NO_READS)
        report(access, WEFT_FINDING_WRITE_ONLY);
    if (writes && object->cautions & WEFT_NO_WRITES) {
        report(access, WEFT_FINDING_READ_ONLY);
        if (object->labels) /* or reading it back would be a second finding */
            memset(object->labels + (access->address - object->start), 0, access->size);
        return false;
    }
    return true;
}

ALWAYS_INLINE bool is_plainly_fine(const struct weft_access *access, bool reads, bool writes)
{
    const struct weft_watched *object = access->object;
    unsigned cautions =
        WEFT_PARTLY_MAPPED | (reads ? WEFT_NO_READS : 0) | (writes ? WEFT_NO_WRITES : 0);
    uint64_t misalignment =
        (access->address - object->start) & (weft_watch.sites[access->site].alignment - 1);
    return is_inside(access) && !misalignment && !(object->cautions & cautions);
}

/* Whether the access may go ahead. Its object may change from unknown to known. */
ALWAYS_INLINE bool admit(struct weft_access *access, bool reads, bool writes)
{
    return is_plainly_fine(access, reads, writes) || examine(access, writes);
}

/* All bytes, ORed into eight. */
ALWAYS_INLINE uint64_t gather(const uint8_t *bytes, uint64_t size)
{
    uint64_t all = 0, done = 0;
    for (uint32_t word; done + sizeof word <= size; done += sizeof word) {
        memcpy(&word, bytes + done, sizeof word);
        all |= word;
    }
    for (; done < size; done++)
        all |= bytes[done];
    return all;
}

ALWAYS_INLINE void move(void *to, const void *from, uint64_t size)
{
    if (size == sizeof(uint32_t))
        memcpy(to, from, sizeof(uint32_t));
    else
        memmove(to, from, size);
}

static uint8_t origin_for(const struct weft_access *access)
{
    unsigned index = 0;
    while (index < weft_watch.unset_read_count &&
           weft_watch.unset_reads[index].site != access->site)
        index++;
    if (index == WEFT_COUNT(weft_watch.unset_reads))
        return 0;
    weft_watch.unset_read_count += index == weft_watch.unset_read_count;
    weft_watch.unset_reads[index] = (struct weft_unset_read){
        access->site, access->item, weft_watch.group, access->address, access->object};
    return WEFT_FIRST_READ_ORIGIN + index;
}

/* Has the unset bytes say that they were read here. */
__attribute__((noinline)) static void relabel(const struct weft_access *access, uint8_t *labels)
{
    struct weft_block *block = access->object->block;
    if (block && block->host_may_write)
        weft_notice_host_writes(block, access->address, access->size);
    uint8_t label = WEFT_LABEL_UNSET | origin_for(access);
    for (uint64_t i = 0; i < access->size; i++)
        if (labels[i] && !(labels[i] & WEFT_LABEL_COMPUTED))
            labels[i] = label;
}

/* Null if the object has none. */
ALWAYS_INLINE uint8_t *labels_of(const struct weft_access *access)
{
    const struct weft_watched *object = access->object;
    return object->labels ? object->labels + (access->address - object->start) : NULL;
}

ALWAYS_INLINE uint8_t *read_labels(const struct weft_access *access)
{
    uint8_t *labels = labels_of(access);
    if (labels && access->object->space != WEFT_SPACE_PRIVATE && gather(labels, access->size))
        relabel(access, labels);
    return labels;
}

__attribute__((noinline)) static struct weft_load_source load(uint64_t site, uint64_t item,
                                                              uint64_t handle, uint64_t address)
{
    struct weft_access access = {site, item, weft_object_for(handle), address,
                                 weft_watch.sites[site].size};
    uintptr_t zeros = (uintptr_t)weft_watch.zeros;
    if (!admit(&access, true, false))
        return (struct weft_load_source){zeros, zeros};
    if (weft_watch.sites[site].kind == WEFT_SITE_ATOMIC_READ)
        weft_note_atomic(&access);
    else if (access.object->history)
        weft_note_read(&access);
    const uint8_t *labels = read_labels(&access);
    return (struct weft_load_source){address, labels ? (uintptr_t)labels : zeros};
}

/* The common case by itself: a plain read of set memory, with a size that the compiler knows. */
ALWAYS_INLINE struct weft_load_source load_of_size(uint64_t site, uint64_t item, uint64_t handle,
                                                   uint64_t address, uint64_t size)
{
    struct weft_access access = {site, item, weft_object_for(handle), address, size};
    const uint8_t *labels = labels_of(&access);
    if (!is_plainly_fine(&access, true, false) || (labels && gather(labels, size)))
        return load(site, item, handle, address);
    if (access.object->history)
        weft_note_read(&(struct weft_access){site, item, access.object, address, size});
    return (struct weft_load_source){address, (uintptr_t)weft_watch.zeros};
}

struct weft_load_source weft_rt_sanitize_load(uint64_t site, uint64_t item, uint64_t handle,
                                              uint64_t address)
{
    switch (weft_watch.sites[site].kind == WEFT_SITE_READ ? weft_watch.sites[site].size : 0) {
    case 1: return load_of_size(site, item, handle, address, 1);
    case 4: return load_of_size(site, item, handle, address, 4);
    case 8: return load_of_size(site, item, handle, address, 8);
    case 16: return load_of_size(site, item, handle, address, 16);
    default: return load(site, item, handle, address);
    }
}

/* Returns whether any of the labels is of a computed value. */
static bool report_computed(const struct weft_access *access, const uint8_t *labels)
{
    uint64_t all = 0;
    for (uint64_t i = 0; i < access->size && !(all & WEFT_LABEL_ORIGIN); i++)
        all = labels[i] & WEFT_LABEL_COMPUTED ? labels[i] : all;
    if (all && weft_is_news(access->site, WEFT_FINDING_UNINITIALISED, WEFT_NO_SITE))
        weft_report_unset(access, all);
    return all;
}

/* `labels` is null for a value that is all set. A finding leaves the memory set, so that one fault
 * is not found again by every later kernel. */
ALWAYS_INLINE void write_labels(const struct weft_access *access, const uint8_t *labels)
{
    uint8_t *to = labels_of(access);
    if (labels && access->object->space == WEFT_SPACE_GLOBAL && gather(labels, access->size) &&
        report_computed(access, labels))
        labels = NULL;
    if (to && labels)
        move(to, labels, access->size);
    else if (to)
        memset(to, 0, access->size);
}

void weft_rt_sanitize_store(uint64_t site, uint64_t item, uint64_t handle, uint64_t address,
                            uint64_t value)
{
    struct weft_access access = {site, item, weft_object_for(handle), address,
                                 weft_watch.sites[site].size};
    const uint8_t *bytes = (const uint8_t *)value;
    if (!admit(&access, false, true))
        return;
    if (access.object->history)
        weft_note_write(&access, bytes);
    write_labels(&access, bytes + access.size);
    move((void *)address, bytes, access.size);
}

uint64_t weft_rt_sanitize_atomic(uint64_t site, uint64_t item, uint64_t handle, uint64_t address)
{
    static alignas(16) uint64_t elsewhere[2];
    struct weft_access access = {site, item, weft_object_for(handle), address,
                                 weft_watch.sites[site].size};
    if (!admit(&access, true, true))
        return (uintptr_t)memset(elsewhere, 0, sizeof elsewhere);
    weft_note_atomic(&access);
    const uint8_t *labels = read_labels(&access);
    if (labels && gather(labels, access.size)) {
        if (weft_watch.sites[site].kind != WEFT_SITE_ATOMIC_WRITE &&
            weft_is_news(site, WEFT_FINDING_UNINITIALISED, WEFT_NO_SITE))
            weft_report_unset(&access, 0);
        write_labels(&access, NULL);
    }
    return address;
}

void weft_rt_sanitize_copy(uint64_t site, uint64_t item, uint64_t to_handle, uint64_t to,
                           uint64_t from_handle, uint64_t from, uint64_t size)
{
    struct weft_access source = {site + 1, item, weft_object_for(from_handle), from, size};
    struct weft_access target = {site, item, weft_object_for(to_handle), to, size};
    if (!size)
        return;
    if (!admit(&source, true, false)) {
        weft_rt_sanitize_fill(site, item, to_handle, to, 0, size);
        return;
    }
    if (source.object->history)
        weft_note_read(&source);
    if (!admit(&target, false, true))
        return;
    if (target.object->history)
        weft_note_write(&target, (const void *)from);
    write_labels(&target, read_labels(&source));
    memmove((void *)to, (const void *)from, size);
}

void weft_rt_sanitize_fill(uint64_t site, uint64_t item, uint64_t handle, uint64_t address,
                           uint64_t byte, uint64_t size)
{
    struct weft_access access = {site, item, weft_object_for(handle), address, size};
    if (!size || !admit(&access, false, true))
        return;
    if (access.object->history)
        weft_note_write(&access, NULL);
    write_labels(&access, NULL);
    memset((void *)address, (int)byte, size);
}

/* The built-in itself drops a write that is outside the image. */
void weft_rt_sanitize_pixel(uint64_t site, uint64_t item, uint64_t image, int64_t x, int64_t y,
                            int64_t z)
{
    cl_mem memory = (cl_mem)(image - offsetof(struct _cl_mem, image.descriptor));
    const struct weft_image_descriptor *shape = &memory->image.descriptor;
    struct weft_pixel pixel = {memory, 3, {x, y, z}, {shape->width, shape->height, shape->depth}};
    if (memory->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        pixel.axes = 2, pixel.size[1] = shape->layers;
    else if (memory->type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        pixel.size[2] = shape->layers;
    else if (memory->type != CL_MEM_OBJECT_IMAGE3D)
        pixel.axes = memory->type == CL_MEM_OBJECT_IMAGE2D ? 2 : 1;
    bool is_outside = false;
    for (unsigned axis = 0; axis < pixel.axes; axis++)
        is_outside |= pixel.at[axis] < 0 || pixel.at[axis] >= pixel.size[axis];
    if (is_outside && weft_is_news(site, WEFT_FINDING_OUT_OF_BOUNDS, WEFT_NO_SITE))
        weft_report_pixel(item, &pixel);
}

void weft_rt_sanitize_unset(uint64_t site, uint64_t item, uint64_t label)
{
    while (label > UINT8_MAX && !(label & WEFT_LABEL_ORIGIN))
        label >>= 8;
    if (weft_is_news(site, WEFT_FINDING_UNINITIALISED, WEFT_NO_SITE))
        weft_report_unset(&(struct weft_access){.site = site, .item = item}, (uint8_t)label);
}

void weft_rt_sanitize_division(uint64_t site, uint64_t item)
{
    if (weft_is_news(site, WEFT_FINDING_DIVISION, WEFT_NO_SITE))
        weft_report_division(item);
}
