#include "runtime/interop/shared.h"

#include "runtime/memory/zeroing.h"

struct handover {
    struct weft_command command;
    enum weft_direction direction;
    cl_uint count;
    cl_mem objects[];
};

static void CL_CALLBACK destroy_shared(cl_mem memory, void *unused)
{
    (void)unused;
    memory->shared->kind->destroy(memory->shared);
}

cl_mem weft_share(cl_mem memory, struct weft_shared *shared)
{
    if (!memory || !weft_destructor_callbacks_add(&memory->destructor_callbacks,
                                                  (weft_any_function *)destroy_shared, NULL)) {
        weft_unref(memory);
        shared->kind->destroy(shared);
        return NULL;
    }
    memory->shared = shared;
    if (weft_hooks)
        weft_hooks->initialised(memory->data, memory->size);
    return memory;
}

static cl_int hand_over(cl_mem memory, enum weft_direction direction)
{
    struct weft_shared *shared = memory->shared;
    bool acquires = direction == WEFT_ACQUIRE;
    if (weft_hooks && !acquires && shared->is_acquired)
        weft_hooks->uses(memory, true);
    bool is_new = atomic_exchange(&shared->is_acquired, acquires) != acquires;
    if (weft_hooks && acquires && is_new)
        weft_hooks->uses(memory, true);
    if (!is_new || !shared->kind->transfer)
        return CL_SUCCESS;
    weft_memory_prepare(memory);
    cl_int status = shared->kind->transfer(memory, direction);
    /* So that a release cannot write stale bytes over the owner's. */
    if (status != CL_SUCCESS)
        shared->is_acquired = false;
    return status;
}

static cl_int run(struct weft_command *command)
{
    const struct handover *handover = (struct handover *)command;
    cl_int first_error = CL_SUCCESS;
    for (cl_uint i = 0; i < handover->count; i++) {
        cl_int status = hand_over(handover->objects[i], handover->direction);
        first_error = first_error ? first_error : status;
    }
    return first_error;
}

static void release(struct weft_command *command)
{
    const struct handover *handover = (struct handover *)command;
    for (cl_uint i = 0; i < handover->count; i++)
        weft_unref(handover->objects[i]);
}

struct weft_command *weft_handover_command(cl_command_queue queue, cl_command_type type,
                                           enum weft_direction direction, const cl_mem *objects,
                                           cl_uint count)
{
    static const struct weft_command_kind kind = {.run = run, .release = release};
    struct handover *handover =
        weft_command_new(queue, type, &kind, sizeof *handover + count * sizeof(cl_mem));
    if (!handover)
        return NULL;
    handover->direction = direction;
    handover->count = count;
    for (cl_uint i = 0; i < count; i++)
        handover->objects[i] = weft_ref(objects[i]);
    return &handover->command;
}
