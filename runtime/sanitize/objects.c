/* The objects of a launch: its arguments and variables, and the blocks that it comes across. */
#include "abi/limits.h"
#include "runtime/core/kernel.h"
#include "runtime/memory/memory.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/findings.h"
#include "runtime/sanitize/history.h"

#include <stdlib.h>
#include <string.h>

/* A block that is no argument. */
struct found {
    struct weft_watched object;
    struct weft_usage usage;
};

static cl_mem image_of(const struct weft_watched *object)
{
    cl_mem memory = object->usage ? object->usage->memory : NULL;
    return memory && weft_memory_is_image(memory) ? memory : NULL;
}

static bool is_written_image(const struct weft_watched *object)
{
    return weft_watch.grid->jit->kernel->arguments[object->variable - WEFT_HANDLE_ARGUMENTS]
               .access_qualifier != CL_KERNEL_ARG_ACCESS_READ_ONLY;
}

uint64_t weft_write_grain(const struct weft_watched *object)
{
    cl_mem image = image_of(object);
    if (image) {
        const struct weft_image_descriptor *shape = &image->image.descriptor;
        return is_written_image(object)
                   ? image->image.pixel_bytes | shape->row_pitch | shape->slice_pitch
                   : 0;
    }
    bool is_out_of_reach =
        object->cautions & WEFT_NO_WRITES || object->space == WEFT_SPACE_CONSTANT;
    return weft_watch.variables[object->variable].write_bytes |
           (is_out_of_reach ? 0 : weft_watch.variables[WEFT_HANDLE_UNKNOWN].write_bytes);
}

/* `block` may be null. Its reference passes to the usage. Fails if memory runs out. */
static bool place(struct weft_watched *object, struct weft_usage *usage, struct weft_block *block,
                  cl_mem memory)
{
    *usage = (struct weft_usage){.block = block, .memory = memory};
    for (int use = 0; use < WEFT_USE_COUNT; use++)
        usage->extents[use].start = UINTPTR_MAX;
    object->usage = usage;
    object->start = memory ? (uintptr_t)memory->data : block->start;
    object->size = memory ? memory->size : block->size;
    cl_mem_flags flags = memory ? memory->flags : block->flags;
    object->cautions |= (flags & CL_MEM_READ_ONLY ? WEFT_NO_WRITES : 0) |
                        (flags & CL_MEM_WRITE_ONLY ? WEFT_NO_READS : 0) |
                        (weft_how_mapped(object->start, object->size) ? WEFT_PARTLY_MAPPED : 0);
    if (block && block->freed) {
        object->cautions |= WEFT_FREED;
        return true;
    }
    weft_begin_usage(object);
    if (!block || object->size > block->start + block->size - object->start)
        return true;
    uint8_t *labels = weft_block_labels(block);
    object->labels = labels ? labels + (object->start - block->start) : NULL;
    return labels != NULL;
}

static bool watch_argument(uint32_t index)
{
    const struct weft_grid *grid = weft_watch.grid;
    const struct weft_argument_description *argument = &grid->jit->kernel->arguments[index];
    const struct weft_argument *binding = grid->bindings ? &grid->bindings[index] : NULL;
    cl_mem memory = binding && binding->binding == WEFT_BOUND_MEMORY ? binding->memory : NULL;
    struct weft_watched *object = &weft_watch.objects[WEFT_HANDLE_ARGUMENTS + index];
    struct weft_usage *usage = &weft_watch.usages[WEFT_HANDLE_ARGUMENTS + index];
    if (argument->kind == WEFT_ARGUMENT_LOCAL) {
        object->space = WEFT_SPACE_LOCAL;
        object->size = binding ? binding->local_bytes : WEFT_MAX_LOCAL_BYTES;
        return true;
    }
    if (argument->kind == WEFT_ARGUMENT_IMAGE && memory)
        return place(object, usage, weft_block_at((uintptr_t)memory->data), memory);
    if (argument->kind == WEFT_ARGUMENT_BUFFER) {
        uint64_t address;
        memcpy(&address, (const char *)grid->block.arguments + argument->offset, sizeof address);
        if (argument->address_qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT)
            object->space = WEFT_SPACE_CONSTANT;
        struct weft_block *block = weft_block_at(address);
        if (memory || block)
            return place(object, usage, block, memory);
        if (!address)
            return true;
    }
    object->variable = WEFT_HANDLE_UNKNOWN;
    return true;
}

/* A pointer into shared memory may have any offset from its object's start. */
static uint64_t misalignment_of(const struct weft_watched *object, uintptr_t start)
{
    const struct weft_grid *grid = weft_watch.grid;
    uint64_t address = object->start;
    if (!object->usage->memory)
        memcpy(&address,
               (const char *)grid->block.arguments +
                   grid->jit->kernel->arguments[object->variable - WEFT_HANDLE_ARGUMENTS].offset,
               sizeof address);
    return address - start;
}

/* Arguments that share memory share a history, which covers them all and their block. */
static bool add_shared_history(struct weft_watched *written)
{
    struct weft_block *block = written->usage->block;
    uintptr_t start = written->labels ? block->start : written->start;
    uintptr_t end = start + (written->labels ? block->size : written->size);
    struct weft_watched *all = weft_watch.objects, *all_end = all + weft_watch.object_count;
    for (bool grew = true; grew;) {
        grew = false;
        for (const struct weft_watched *other = all; other < all_end; other++) {
            uintptr_t other_end = other->start + other->size;
            if (!other->usage || other->start >= end || other_end <= start)
                continue;
            grew |= other->start < start || other_end > end;
            start = other->start < start ? other->start : start;
            end = other_end > end ? other_end : end;
        }
    }
    uint64_t grain = weft_watch.variables[WEFT_HANDLE_UNKNOWN].write_bytes;
    for (const struct weft_watched *other = all; other < all_end; other++)
        if (other->usage && other->start - start < end - start && weft_write_grain(other))
            grain |= weft_write_grain(other) | misalignment_of(other, start);
    bool is_block = written->labels && end - start == block->size;
    struct weft_history *history =
        weft_new_global_history(start, end - start, grain, is_block ? block->labels : NULL);
    for (struct weft_watched *other = all; other < all_end; other++)
        if (other->usage && other->start - start < end - start)
            other->history = history;
    return history;
}

static bool add_history(struct weft_watched *object)
{
    uint64_t grain = weft_write_grain(object);
    if (!grain || object->history || !object->size)
        return true;
    if (object->usage)
        return add_shared_history(object);
    return object->space != WEFT_SPACE_GLOBAL ||
           (object->history = weft_new_global_history(0, object->size, grain, NULL));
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
    watch->usages = calloc(watch->table->variables.count, sizeof *watch->usages);
    if (!watch->objects || !watch->usages)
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
        if (!watch_argument(i))
            return false;
    for (uint32_t i = 0; i < watch->object_count; i++)
        if (!add_history(&watch->objects[i]))
            return false;
    return true;
}

void weft_free_objects(void)
{
    for (uint64_t i = 0; i < weft_watch.object_count; i++)
        weft_block_unref(weft_watch.usages[i].block);
    free(weft_watch.objects);
    free(weft_watch.usages);
    for (struct weft_watched *object; (object = weft_watch.found); free(object)) {
        weft_watch.found = object->next;
        object->usage->block->watched = NULL;
        weft_block_unref(object->usage->block);
    }
}

static bool watch_found(struct found *found, struct weft_block *block)
{
    struct weft_watched *object = &found->object;
    *object = (struct weft_watched){
        .next = weft_watch.found, .variable = WEFT_HANDLE_UNKNOWN, .space = WEFT_SPACE_GLOBAL};
    weft_watch.found = block->watched = object;
    if (!place(object, &found->usage, block, NULL))
        return false;
    /* A sub-buffer of it may be an argument. */
    for (uint64_t i = 0; i < weft_watch.object_count; i++)
        if (weft_watch.usages[i].block == block && weft_watch.objects[i].labels)
            object->history = weft_watch.objects[i].history;
    uint64_t grain = weft_write_grain(object);
    return object->history || !grain ||
           (object->history =
                weft_new_global_history(block->start, block->size, grain, object->labels));
}

struct weft_watched *weft_watch_block(struct weft_runner *runner, uintptr_t address)
{
    struct weft_block *block = weft_block_at(address);
    struct weft_watched *known = block ? block->watched : NULL;
    if (!block || known || runner->claim) {
        weft_block_unref(block);
        if (block)
            weft_require_order(runner);
        return known;
    }
    struct found *found = malloc(sizeof *found);
    if (found && watch_found(found, block))
        return &found->object; /* NOLINT(clang-analyzer-unix.Malloc): weft_watch.found has it */
    if (!found)
        weft_block_unref(block);
    weft_watch.has_run_out = true; /* NOLINT(clang-analyzer-unix.Malloc) */
    weft_leave(runner);
}
