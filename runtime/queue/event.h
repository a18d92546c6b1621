/* Events: the status of a command or of the application's own work, and who awaits it. */
#ifndef WEFT_RUNTIME_QUEUE_EVENT_H
#define WEFT_RUNTIME_QUEUE_EVENT_H

#include "runtime/core/context.h"
#include "runtime/os/sync.h"

typedef void(CL_CALLBACK *weft_event_callback)(cl_event event, cl_int status, void *user_data);

enum weft_moment { WEFT_QUEUED, WEFT_STARTED, WEFT_ENDED, WEFT_MOMENT_COUNT };

/* `dependent` may not start until `source` has ended. Part of the dependent, which keeps the source
 * alive until it has run. */
struct weft_edge {
    cl_event source;
    struct weft_command *dependent;
    struct weft_edge *next; /* among the source's dependents */
    bool passes_failure;    /* it comes from a wait list, not from a barrier */
};

struct _cl_event {
    struct weft_object object;
    cl_context context;
    cl_command_queue queue; /* null for a user event; any other event starts a weft_command */
    struct weft_lock *lock; /* its queue's, or the one that user events share */
    cl_command_type type;
    bool profiled;

    /* Changed under the lock. Events start as CL_SUBMITTED: nothing lies between queue and CPU. */
    _Atomic cl_int status;
    struct weft_edge *dependents;
    _Atomic(struct weft_listener *) listeners;
    bool has_sleepers;

    _Atomic uint32_t announced; /* it has ended and its callbacks are posted */
    uint64_t times[WEFT_MOMENT_COUNT];
    uint64_t children_ns; /* how long its kernel's children ran on after the kernel */
};

/* An event with no queue. Its type is CL_COMMAND_USER unless it stands for another API's fence. */
struct weft_user_event {
    struct _cl_event event;
    _Atomic(cl_event) follows; /* an event whose callback will end this one; alive until then */
};

static inline cl_int weft_event_status(cl_event event)
{
    return atomic_load_explicit(&event->status, memory_order_acquire);
}

static inline bool weft_event_has_ended(cl_event event)
{
    return weft_event_status(event) <= CL_COMPLETE;
}

/* Returns `status`, which the application may act on, though it may not look for a failure there.
 */
static inline cl_int weft_event_show(cl_event event, cl_int status)
{
    if (weft_hooks && status <= CL_COMPLETE)
        weft_hooks->awaited(&event->object);
    return status;
}

/* The application has learnt that the event failed, so its queue need not report that. */
void weft_event_tell_failure(cl_event event);

/* Returns `status`, which is about to reach the application. */
static inline cl_int weft_event_tell(cl_event event, cl_int status)
{
    if (status < 0)
        weft_event_tell_failure(event);
    return weft_event_show(event, status);
}

static inline bool weft_event_has_listeners(cl_event event)
{
    return atomic_load_explicit(&event->listeners, memory_order_relaxed) != NULL;
}

/* Null if memory runs out. */
cl_event weft_user_event_new(cl_context context);
/* Fails if it has ended already. */
bool weft_user_event_end(cl_event event, cl_int status);

enum weft_listener_kind {
    WEFT_OWN_LISTENER, /* is called by the thread that changes the status, and must not wait */
    WEFT_APPLICATIONS_LISTENER,
};

/* Has `callback` called once the status is `trigger` or beyond. Fails if memory runs out. */
bool weft_event_listen(cl_event event, cl_int trigger, enum weft_listener_kind kind,
                       weft_event_callback callback, void *user_data);

/* Calls or posts the callbacks that the present status has made due. */
void weft_event_notify(cl_event event);
/* For whoever ended the event: does that, and wakes its sleepers. */
void weft_event_announce(cl_event event);
/* Returns once the event has ended, or sooner. */
void weft_event_sleep(cl_event event, uint64_t timeout_ns);

#endif
