/* Command queues: the order in which commands may run, and who runs them.
 *
 * A command is ready once nothing blocks it. A thread then claims it, under the queue's lock, and
 * runs it. That thread is the one that waits for it (wait.c), or else a dispatcher (dispatchers.c).
 */
#ifndef WEFT_RUNTIME_QUEUE_QUEUE_H
#define WEFT_RUNTIME_QUEUE_QUEUE_H

#include "runtime/queue/command.h"
#include "runtime/queue/dispatchers.h"

#define WEFT_QUEUE_MODES (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)
/* CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE, the two hints and the closing zero. */
#define WEFT_MAX_QUEUE_PROPERTIES 9

struct _cl_command_queue {
    struct weft_object object;
    cl_context context;
    cl_device_id device;
    cl_uint thread_count; /* for one command */
    enum weft_queue_priority priority;
    _Atomic cl_command_queue_properties modes;
    size_t property_count;
    cl_queue_properties properties[WEFT_MAX_QUEUE_PROPERTIES];
    /* Commands that failed by themselves, unknown to the application; and how often the queue has
     * reported such. Changed under the lock. */
    _Atomic size_t untold_failures;
    uint32_t failure_reports;
    _Atomic uint64_t last_callback; /* its serial number in callbacks.c */
    _Atomic uint32_t announcing;    /* commands that have ended and are yet to post callbacks */
    struct weft_queue_stall {
        _Atomic unsigned thread; /* the latest to pause its wait for a command here */
        _Atomic bool has_timed_out;
    } stall;

    struct weft_lock lock;
    struct weft_command *first, *last; /* all that have not ended, as enqueued */
    struct weft_command *first_ready, *last_ready;
    struct weft_command *barrier; /* the latest that has not ended */
    /* Serial numbers: of the latest command, and of the latest that dispatchers should start at
     * once. */
    uint64_t latest, flushed;

    cl_command_queue next_default; /* among the context's default on-device queues */
    struct weft_queue_watch watch;
};

/* Null if memory runs out. */
cl_command_queue weft_queue_new(cl_context context, cl_device_id device,
                                cl_command_queue_properties modes);
void weft_queue_flush(cl_command_queue queue);
/* Whether it has a command that has not ended. */
bool weft_queue_is_busy(cl_command_queue queue);

/* The rest is for the threads that run commands. */

enum weft_executor {
    WEFT_BY_WAITER,     /* it will go on to whatever else it waits for */
    WEFT_BY_DISPATCHER, /* it will look for more work in every queue */
    WEFT_BY_OTHER,
};

/* These need the queue's lock. weft_queue_claim_next takes the first ready command, unless its
 * serial number is past `through`. */
bool weft_command_is_ready(struct weft_command *command);
void weft_command_claim(struct weft_command *command);
struct weft_command *weft_queue_claim_next(cl_command_queue queue, uint64_t through);
enum weft_urgency weft_queue_urgency(cl_command_queue queue);
/* In a forked child: makes every command fail, for its work is the parent's. */
void weft_queue_abandon(cl_command_queue queue);

/* Runs a claimed command, and then what becomes ready in its queue, up to serial `through`. */
void weft_command_execute(struct weft_command *command, uint64_t through,
                          enum weft_executor executor);

/* Tells the dependents of an event that it has ended. Returns what that asks of the dispatchers. */
enum weft_urgency weft_release_dependents(struct weft_edge *edges, cl_int status,
                                          enum weft_executor executor);

#endif
