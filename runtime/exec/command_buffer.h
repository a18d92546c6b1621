/* Commands recorded once and enqueued many times. They run one after another, as recorded, which
 * satisfies whatever sync points they were given. */
#ifndef WEFT_RUNTIME_EXEC_COMMAND_BUFFER_H
#define WEFT_RUNTIME_EXEC_COMMAND_BUFFER_H

#include "runtime/queue/queue.h"

/* Two pairs and the closing zero, for a command buffer and for a launch in it. */
#define WEFT_MAX_RECORDING_PROPERTIES 5

/* What an update may change of a recorded launch. Unused dimensions are 0. */
struct weft_dispatch_state {
    cl_kernel kernel; /* a clone, with the launch's arguments */
    size_t offset[3], global[3], local[3];
    bool has_local;
};

/* A recorded launch that the application has a handle for. It lives as long as its buffer,
 * which holds the memory arguments of its state. */
struct _cl_mutable_command_khr {
    struct weft_object object;
    cl_command_buffer_khr buffer;
    cl_mutable_command_khr next;
    cl_sync_point_khr step;
    cl_kernel original;
    cl_uint dimensions;
    cl_mutable_dispatch_fields_khr updatable;
    size_t property_count;
    cl_properties properties[WEFT_MAX_RECORDING_PROPERTIES];
    struct weft_dispatch_state state;
    /* During an update: what is to replace `state` and the step. Otherwise the kernel is null. */
    struct weft_dispatch_state staged;
    struct weft_command *staged_launch;
};

struct _cl_command_buffer_khr {
    struct weft_object object;
    cl_command_queue queue;
    size_t property_count;
    cl_properties properties[WEFT_MAX_RECORDING_PROPERTIES];
    _Atomic bool is_finalized;

    /* Sync point N is steps[N - 1], which is null for a launch that still lacks arguments. */
    struct weft_command **steps;
    _Atomic cl_uint step_count, missing_count;
    cl_uint capacity;
    cl_mutable_command_khr dispatches;
};

/* Both are null if memory runs out. The dispatch is not yet part of the buffer. */
cl_command_buffer_khr weft_command_buffer_new(cl_command_queue queue);
cl_mutable_command_khr weft_dispatch_new(cl_command_buffer_khr buffer, cl_kernel original);

/* Takes over `step` and `dispatch`, either of which may be null. Returns the sync point, or 0 if
 * memory runs out. */
cl_sync_point_khr weft_command_buffer_append(cl_command_buffer_khr buffer,
                                             struct weft_command *step,
                                             cl_mutable_command_khr dispatch);

/* Each ends an update. Replays that are already enqueued keep the launch that they had. */
void weft_dispatch_commit(cl_mutable_command_khr dispatch);
void weft_dispatch_roll_back(cl_mutable_command_khr dispatch);

/* A command that runs the steps as they are now, none of them missing. Null if memory runs out. */
struct weft_command *weft_replay_new(cl_command_buffer_khr buffer, cl_command_queue queue);

#endif
