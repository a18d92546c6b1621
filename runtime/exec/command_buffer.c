#include "runtime/exec/command_buffer.h"

#include "runtime/base/locks.h"
#include "runtime/core/kernel.h"
#include "runtime/memory/memory.h"

#include <stdlib.h>

/* A launch holds its own, but there is none until the kernel has all its arguments. */
static void hold_memory(cl_kernel kernel)
{
    for (size_t i = 0; i < kernel->description->argument_count; i++) {
        struct weft_argument *argument = &kernel->arguments[i];
        if (argument->binding != WEFT_BOUND_MEMORY)
            continue;
        if (weft_memory_is_live(argument->memory, argument->memory_serial))
            weft_ref(argument->memory);
        else /* released before it was recorded */
            argument->binding = WEFT_UNBOUND;
    }
}

static void let_go_of_memory(cl_kernel kernel)
{
    for (size_t i = 0; i < kernel->description->argument_count; i++)
        if (kernel->arguments[i].binding == WEFT_BOUND_MEMORY)
            weft_unref(kernel->arguments[i].memory);
}

static void destroy_dispatch(void *object)
{
    cl_mutable_command_khr dispatch = object;
    weft_unref(dispatch->state.kernel);
    weft_unref(dispatch->original);
    weft_object_free(dispatch);
}

static void destroy_buffer(void *object)
{
    cl_command_buffer_khr buffer = object;
    for (cl_mutable_command_khr dispatch = buffer->dispatches, next; dispatch; dispatch = next) {
        next = dispatch->next;
        let_go_of_memory(dispatch->state.kernel);
        weft_unref(dispatch);
    }
    for (cl_uint i = 0; i < buffer->step_count; i++)
        weft_unref(buffer->steps[i]);
    free((void *)buffer->steps);
    weft_unref(buffer->queue);
    weft_object_free(buffer);
}

cl_command_buffer_khr weft_command_buffer_new(cl_command_queue queue)
{
    cl_command_buffer_khr buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        return NULL;
    weft_object_init(&buffer->object, WEFT_COMMAND_BUFFER, destroy_buffer);
    buffer->queue = weft_ref(queue);
    return buffer;
}

cl_mutable_command_khr weft_dispatch_new(cl_command_buffer_khr buffer, cl_kernel original)
{
    cl_mutable_command_khr dispatch = calloc(1, sizeof *dispatch);
    if (!dispatch)
        return NULL;
    weft_object_init(&dispatch->object, WEFT_MUTABLE_COMMAND, destroy_dispatch);
    dispatch->buffer = buffer;
    dispatch->original = weft_ref(original);
    return dispatch;
}

static bool make_room(cl_command_buffer_khr buffer)
{
    if (buffer->step_count < buffer->capacity)
        return true;
    cl_uint capacity = buffer->capacity ? 2 * buffer->capacity : 8;
    void *steps =
        capacity ? realloc((void *)buffer->steps, capacity * sizeof *buffer->steps) : NULL;
    if (!steps)
        return false;
    buffer->steps = (struct weft_command **)steps;
    buffer->capacity = capacity;
    return true;
}

cl_sync_point_khr weft_command_buffer_append(cl_command_buffer_khr buffer,
                                             struct weft_command *step,
                                             cl_mutable_command_khr dispatch)
{
    weft_command_keep(step);
    weft_lock(WEFT_LOCK_OF(COMMAND_BUFFERS));
    cl_sync_point_khr point = 0;
    if (make_room(buffer)) {
        buffer->steps[buffer->step_count] = step;
        buffer->missing_count += !step;
        point = ++buffer->step_count;
    }
    if (point && dispatch) {
        hold_memory(dispatch->state.kernel);
        dispatch->step = point;
        dispatch->next = buffer->dispatches;
        buffer->dispatches = dispatch;
    }
    weft_unlock(WEFT_LOCK_OF(COMMAND_BUFFERS));
    if (!point) {
        weft_unref(step);
        weft_unref(dispatch);
    }
    return point;
}

void weft_dispatch_commit(cl_mutable_command_khr dispatch)
{
    cl_command_buffer_khr buffer = dispatch->buffer;
    struct weft_command *launch = dispatch->staged_launch;
    weft_command_keep(launch);
    weft_lock(WEFT_LOCK_OF(COMMAND_BUFFERS));
    struct weft_command *old = buffer->steps[dispatch->step - 1];
    buffer->steps[dispatch->step - 1] = launch;
    buffer->missing_count -= launch && !old;
    weft_unlock(WEFT_LOCK_OF(COMMAND_BUFFERS));

    hold_memory(dispatch->staged.kernel);
    let_go_of_memory(dispatch->state.kernel);
    weft_unref(old);
    weft_unref(dispatch->state.kernel);
    dispatch->state = dispatch->staged;
    dispatch->staged.kernel = NULL;
    dispatch->staged_launch = NULL;
}

void weft_dispatch_roll_back(cl_mutable_command_khr dispatch)
{
    if (dispatch->staged_launch)
        weft_command_discard(dispatch->staged_launch);
    weft_unref(dispatch->staged.kernel);
    dispatch->staged.kernel = NULL;
    dispatch->staged_launch = NULL;
}

struct replay {
    struct weft_command command;
    cl_uint step_count;
    struct weft_command *steps[];
};

static cl_int run_replay(struct weft_command *command)
{
    const struct replay *replay = (struct replay *)command;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < replay->step_count && status == CL_SUCCESS; i++)
        if (replay->steps[i]->kind->run)
            status = replay->steps[i]->kind->run(replay->steps[i]);
    return status;
}

static void release_replay(struct weft_command *command)
{
    const struct replay *replay = (struct replay *)command;
    for (cl_uint i = 0; i < replay->step_count; i++)
        weft_unref(replay->steps[i]);
}

struct weft_command *weft_replay_new(cl_command_buffer_khr buffer, cl_command_queue queue)
{
    static const struct weft_command_kind kind = {run_replay, release_replay};
    cl_uint count = buffer->step_count;
    struct replay *replay = weft_command_new(queue, CL_COMMAND_COMMAND_BUFFER_KHR, &kind,
                                             sizeof *replay + count * sizeof *replay->steps);
    if (!replay)
        return NULL;
    replay->step_count = count;
    weft_lock(WEFT_LOCK_OF(COMMAND_BUFFERS));
    for (cl_uint i = 0; i < count; i++)
        replay->steps[i] = weft_ref(buffer->steps[i]);
    weft_unlock(WEFT_LOCK_OF(COMMAND_BUFFERS));
    return &replay->command;
}
