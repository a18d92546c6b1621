/* The objects of a launch, and finding the one that an address belongs to. */
#include "abi/limits.h"
#include "runtime/core/kernel.h"
#include "runtime/memory/memory.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/findings.h"
#include "runtime/sanitize/journal.h"
#include "runtime/sanitize/races.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { NULL_PAGE_BYTES = 1 << 16, REMEMBERED_BITS = 12, SMALLEST_PAGE = 4096, PROBED_PAGES = 256 };

/* Pointers that went to memory. One that is not here is looked up by where it points. */
static struct remembered {
    uint64_t pointer, handle, era;
} remembered[1 << REMEMBERED_BITS];
/* Pages outside all objects that are known to exist. */
static struct probed {
    uint64_t page, era;
} probed[PROBED_PAGES];
static uint64_t era; /* changes with every group */

static bool may_be_written(const struct weft_watched *object)
{
    return !(object->cautions & WEFT_NO_WRITES) && object->space != WEFT_SPACE_CONSTANT &&
           (weft_watch.variables[object->variable].is_written ||
            weft_watch.variables[WEFT_HANDLE_UNKNOWN].is_written);
}

static void place(struct weft_watched *object, uintptr_t start, size_t size)
{
    object->start = start;
    object->size = size;
    const struct weft_block *block = object->block;
    if (block && size <= block->start + block->size - start)
        object->labels = object->block->labels + (start - block->start);
    if (weft_how_mapped(start, size))
        object->cautions |= WEFT_PARTLY_MAPPED;
}

static void restrict_access(struct weft_watched *object, cl_mem_flags flags)
{
    if (!weft_looks_for(WEFT_FINDING_READ_ONLY))
        flags &= ~(cl_mem_flags)CL_MEM_READ_ONLY;
    object->cautions |= (flags & CL_MEM_READ_ONLY ? WEFT_NO_WRITES : 0) |
                        (flags & CL_MEM_WRITE_ONLY ? WEFT_NO_READS : 0);
}

static void watch_pointer(struct weft_watched *object, uintptr_t address, cl_mem buffer)
{
    if (!address)
        return;
    object->block = weft_block_at(address);
    if (buffer) {
        restrict_access(object, buffer->flags);
        place(object, address, buffer->size);
    } else if (object->block) {
        restrict_access(object, object->block->flags);
        place(object, object->block->start, object->block->size);
    } else {
        object->variable = WEFT_HANDLE_UNKNOWN;
    }
}

/* The built-ins that use images are not checked inside, so what one writes counts as set. */
static void watch_image(uint32_t index, cl_mem image)
{
    const struct weft_argument_description *argument =
        &weft_watch.grid->jit->kernel->arguments[index];
    bool writes = argument->access_qualifier != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    enum weft_mapped how = weft_how_mapped((uintptr_t)image->data, image->size);
    if (how == WEFT_MAPPED_TO_WRITE || (how && writes))
        weft_report_mapped_image(argument->name);
    if (writes)
        weft_check_initialised(image->data, image->size);
}

static void watch_argument(uint32_t index)
{
    const struct weft_grid *grid = weft_watch.grid;
    const struct weft_argument_description *argument = &grid->jit->kernel->arguments[index];
    const struct weft_argument *binding = grid->bindings ? &grid->bindings[index] : NULL;
    cl_mem memory = binding && binding->binding == WEFT_BOUND_MEMORY ? binding->memory : NULL;
    struct weft_watched *object = &weft_watch.objects[WEFT_HANDLE_ARGUMENTS + index];
    uint64_t value = 0;
    if (argument->kind != WEFT_ARGUMENT_VALUE)
        memcpy(&value, (const char *)grid->block.arguments + argument->offset, sizeof value);
    if (argument->kind == WEFT_ARGUMENT_BUFFER) {
        if (argument->address_qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT)
            object->space = WEFT_SPACE_CONSTANT;
        watch_pointer(object, value, memory);
    } else if (argument->kind == WEFT_ARGUMENT_LOCAL) {
        object->space = WEFT_SPACE_LOCAL;
        object->size = binding ? binding->local_bytes : WEFT_MAX_LOCAL_BYTES;
    } else if (argument->kind == WEFT_ARGUMENT_IMAGE && memory) {
        watch_image(index, memory);
    } else {
        object->variable = WEFT_HANDLE_UNKNOWN;
    }
}

static bool is_buffer(const struct weft_watched *object)
{
    return object->start && object->variable != WEFT_HANDLE_UNKNOWN;
}

/* Arguments that share memory share a history, which covers them all and their block. */
static bool add_shared_history(struct weft_watched *written)
{
    uintptr_t start = written->block ? written->block->start : written->start;
    uintptr_t end = start + (written->block ? written->block->size : written->size);
    struct weft_watched *all = weft_watch.objects, *all_end = all + weft_watch.object_count;
    for (bool grew = true; grew;) {
        grew = false;
        for (const struct weft_watched *other = all; other < all_end; other++) {
            uintptr_t other_end = other->start + other->size;
            if (!is_buffer(other) || other->start >= end || other_end <= start)
                continue;
            grew |= other->start < start || other_end > end;
            start = other->start < start ? other->start : start;
            end = other_end > end ? other_end : end;
        }
    }
    struct weft_history *history = weft_new_history(start, end - start, false);
    for (struct weft_watched *other = all; other < all_end; other++)
        if (is_buffer(other) && other->start - start < end - start)
            other->history = history;
    if (written->block)
        written->block->history = history;
    return history;
}

static bool add_shadows(struct weft_watched *object)
{
    bool is_local = object->space == WEFT_SPACE_LOCAL;
    if (is_local && !(object->labels = malloc(object->size + 1)))
        return false;
    if (!weft_watch.finds_races || object->history || !object->size ||
        object->space == WEFT_SPACE_PRIVATE || !may_be_written(object))
        return true;
    if (is_buffer(object))
        return add_shared_history(object);
    return (object->history = weft_new_history(0, object->size, is_local));
}

/* Pipes, blocks and program variables lie in memory that no object here covers. */
static bool bars_host_memory(const struct weft_grid *grid)
{
    const struct weft_kernel_description *kernel = grid->jit->kernel;
    for (size_t i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].kind == WEFT_ARGUMENT_PIPE)
            return false;
    return weft_limits()->has_own_memory &&
           !(weft_limits()->svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) && grid->bindings &&
           !(kernel->flags & WEFT_KERNEL_ENQUEUES) && !grid->jit->module->binary.variable_bytes;
}

bool weft_watch_objects(void)
{
    struct weft_watch *watch = &weft_watch;
    watch->untracked = (struct weft_watched){.size = UINT64_MAX, .space = WEFT_SPACE_CONSTANT};
    watch->objects = calloc(watch->table->variables.count, sizeof *watch->objects);
    if (!watch->objects)
        return false;
    watch->object_count = watch->table->variables.count;
    /* The initialiser fills in the constants that hold addresses. */
    uint8_t for_constants =
        strcmp(watch->grid->jit->kernel->name, WEFT_INITIALISER_KERNEL) ? WEFT_NO_WRITES : 0;
    for (uint32_t i = 0; i < watch->object_count; i++)
        watch->objects[i] = (struct weft_watched){
            .size = watch->variables[i].size,
            .variable = i,
            .space = watch->variables[i].space,
            .cautions = watch->variables[i].space == WEFT_SPACE_CONSTANT ? for_constants : 0,
        };
    watch->bars_host_memory = bars_host_memory(watch->grid);
    for (uint32_t i = 0; i < watch->grid->jit->kernel->argument_count; i++)
        watch_argument(i);
    for (uint32_t i = 0; i < watch->object_count; i++)
        if (!add_shadows(&watch->objects[i]))
            return false;
    return true;
}

void weft_reset_objects(void)
{
    era++;
    for (uint64_t i = 0; i < weft_watch.object_count; i++)
        if (weft_watch.objects[i].space == WEFT_SPACE_LOCAL)
            memset(weft_watch.objects[i].labels, WEFT_LABEL_UNSET, weft_watch.objects[i].size);
}

static void let_go(struct weft_block *block)
{
    if (!block)
        return;
    block->watched = NULL;
    block->history = NULL;
    weft_block_unref(block);
}

void weft_free_objects(void)
{
    for (uint64_t i = 0; i < weft_watch.object_count; i++) {
        if (weft_watch.objects[i].space == WEFT_SPACE_LOCAL)
            free(weft_watch.objects[i].labels);
        let_go(weft_watch.objects[i].block);
    }
    free(weft_watch.objects);
    for (struct weft_watched *object; (object = weft_watch.found); free(object)) {
        weft_watch.found = object->next;
        let_go(object->block);
    }
}

void weft_rt_sanitize_bind(uint64_t variable, uint64_t start)
{
    struct weft_watched *object = &weft_watch.objects[variable];
    object->start = start;
    if (object->history)
        object->history->start = start;
}

void weft_rt_sanitize_declare(uint64_t item, uint64_t record, uint64_t variable, uint64_t start,
                              uint64_t labels)
{
    struct weft_watched *object = (struct weft_watched *)record;
    *object = (struct weft_watched){
        .start = start,
        .size = weft_watch.variables[variable].size,
        .labels = (uint8_t *)labels,
        .next = weft_watch.items[item].variables,
        .variable = variable,
        .space = WEFT_SPACE_PRIVATE,
    };
    weft_watch.items[item].variables = object;
}

static struct weft_watched *watch_block(uintptr_t address)
{
    struct weft_block *block = weft_block_at(address);
    struct weft_watched *object = block && !block->watched ? malloc(sizeof *object) : NULL;
    if (!object) {
        object = block ? block->watched : NULL;
        weft_block_unref(block);
        return object;
    }
    *object = (struct weft_watched){.block = block,
                                    .next = weft_watch.found,
                                    .variable = WEFT_HANDLE_UNKNOWN,
                                    .space = WEFT_SPACE_GLOBAL};
    restrict_access(object, block->flags);
    place(object, block->start, block->size);
    if (!block->history && weft_watch.finds_races && may_be_written(object))
        block->history = weft_new_history(block->start, block->size, false);
    object->history = block->history;
    return weft_watch.found = block->watched = object;
}

/* Kernels may use any of the application's memory, so only a page that is absent is a fault. */
static bool page_exists(uintptr_t address)
{
    struct probed *entry = &probed[address / SMALLEST_PAGE % PROBED_PAGES];
    if (entry->era == era && entry->page == address / SMALLEST_PAGE)
        return true;
    unsigned char residence;
    if (mincore((void *)(address & -(uintptr_t)getpagesize()), 1, &residence) != 0)
        return false;
    *entry = (struct probed){address / SMALLEST_PAGE, era};
    return true;
}

static struct weft_watched *known_object_at(uint64_t item, uintptr_t address)
{
    if (address < NULL_PAGE_BYTES)
        return &weft_watch.objects[WEFT_HANDLE_NULL];
    struct weft_watched *object = weft_watch.items[item].variables;
    for (; object; object = object->next)
        if (address - object->start < object->size)
            return object;
    for (object = weft_watch.objects; object < weft_watch.objects + weft_watch.object_count;
         object++)
        if (object->start && address - object->start < object->size)
            return object;
    return watch_block(address);
}

struct weft_watched *weft_object_at(uint64_t item, uintptr_t address, bool is_global)
{
    struct weft_watched *object = known_object_at(item, address);
    if (object)
        return object;
    bool is_barred = is_global && weft_watch.bars_host_memory;
    return !is_barred && page_exists(address) ? &weft_watch.untracked
                                              : &weft_watch.objects[WEFT_HANDLE_UNKNOWN];
}

static struct remembered *place_for(uint64_t pointer)
{
    return &remembered[pointer * UINT64_C(0x9e3779b97f4a7c15) >> (64 - REMEMBERED_BITS)];
}

void weft_rt_sanitize_remember(uint64_t pointer, uint64_t handle)
{
    struct remembered *entry = place_for(pointer);
    /* The end of one object may be the start of another, so each access must then find its own. */
    if (entry->era == era && entry->pointer == pointer &&
        weft_object_for(entry->handle) != weft_object_for(handle))
        handle = WEFT_HANDLE_UNKNOWN;
    *entry = (struct remembered){pointer, handle, era};
}

uint64_t weft_rt_sanitize_find(uint64_t item, uint64_t pointer)
{
    const struct remembered *entry = place_for(pointer);
    if (entry->era == era && entry->pointer == pointer)
        return entry->handle;
    struct weft_watched *object = known_object_at(item, pointer);
    if (!object || (pointer == object->start && pointer && known_object_at(item, pointer - 1)))
        return WEFT_HANDLE_UNKNOWN;
    return (uintptr_t)object;
}
