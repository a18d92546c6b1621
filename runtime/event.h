/* Events: the status of a command or of the application's own work, and who awaits it. */
#ifndef WEFT_RUNTIME_EVENT_H
#define WEFT_RUNTIME_EVENT_H

#include "runtime/context.h"
#include "runtime/sync.h"

typedef void(CL_CALLBACK *weft_event_callback)(cl_event event, cl_int status, void *user_data);

enum weft_moment { WEFT_QUEUED, WEFT_SUBMITTED, WEFT_STARTED, WEFT_ENDED, WEFT_MOMENT_COUNT };

/* `dependent` may not start until `source` has ended. Part of the dependent, which keeps the source
 * alive until it has ended itself. */
struct weft_edge {
    cl_event source;
    struct weft_command *dependent;
    struct weft_edge *next; /* among the source's dependents */
};

struct _cl_event {
    struct weft_object object;
    cl_context context;
    cl_command_queue queue; /* null for a user event; any other event starts a weft_command */
    cl_command_type type;
    bool profiled;
    /* Changed under weft_event_lock, which also guards the next three. */
    _Atomic cl_int status;
    struct weft_edge *dependents;
    struct weft_listener *listeners;
    bool has_sleepers;
    _Atomic uint32_t ended; /* what sleepers sleep on */
    uint64_t times[WEFT_MOMENT_COUNT];
};

static inline cl_int weft_event_status(cl_event event)
{
    return atomic_load_explicit(&event->status, memory_order_acquire);
}

static inline bool weft_event_has_ended(cl_event event)
{
    return weft_event_status(event) <= CL_COMPLETE;
}

#endif
