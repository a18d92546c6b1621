/* Commands. A new kind is a struct that starts with a weft_command, and a weft_command_kind:
 *
 *     struct launch *launch = weft_command_new(queue, type, &launch_kind, sizeof *launch);
 *     ... fill in the rest ...
 *     return weft_command_submit(&launch->command, &enqueue);
 *
 * A command buffer keeps commands that are never submitted and runs them again and again, so making
 * a command is best kept apart from submitting it, and `run` must leave it fit to run again. */
#ifndef WEFT_RUNTIME_QUEUE_COMMAND_H
#define WEFT_RUNTIME_QUEUE_COMMAND_H

#include "runtime/queue/event.h"

struct weft_command_kind {
    /* Does the work, on any thread, with no lock held. Returns CL_SUCCESS, or an explained error
     * that becomes the event's status. May be null. */
    cl_int (*run)(struct weft_command *command);
    /* Lets go of what the command holds. Called once, whether or not it ran. May be null. */
    void (*release)(struct weft_command *command);
};

/* The arguments that every clEnqueue function has. */
struct weft_enqueue {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event; /* may be null */
    bool blocking;
};

enum weft_command_flags {
    /* Takes less time than handing it to another thread, so enqueueing may run it. */
    WEFT_COMMAND_BRIEF = 1 << 0,
    /* Even in an out-of-order queue, it follows all earlier commands, or precedes all later. */
    WEFT_COMMAND_AFTER_ALL = 1 << 1,
    WEFT_COMMAND_BEFORE_ALL = 1 << 2,
    /* A wait for it is paused (interop/stall.h). Set under the queue's lock. */
    WEFT_COMMAND_AWAITED = 1 << 3,
};

#define WEFT_INLINE_EDGES 2

struct weft_command {
    struct _cl_event event;
    const struct weft_command_kind *kind;
    unsigned flags;

    /* The rest is the queue's, under its lock. */
    bool doomed; /* something in its wait list failed */
    bool has_untold_failure;
    uint32_t reports_before; /* its queue's failure_reports when it failed */
    uint32_t blockers;
    uint32_t edge_count;
    uint32_t edges_ended; /* so many at the start of `edges` are known to have ended */
    uint64_t serial;
    struct weft_command *earlier, *later;
    struct weft_command *earlier_ready, *later_ready;
    struct weft_edge *edges;
    struct weft_edge inline_edges[WEFT_INLINE_EDGES];
};

/* `size` bytes that start with a weft_command; the rest are not cleared. Null if memory runs out.
 */
void *weft_command_new(cl_command_queue queue, cl_command_type type,
                       const struct weft_command_kind *kind, size_t size);

/* Takes the command over, even if it fails. Any error is explained. */
cl_int weft_command_submit(struct weft_command *command, const struct weft_enqueue *enqueue);

/* Releases and frees a command that was never submitted. */
void weft_command_discard(struct weft_command *command);
/* Lets such a command, or null, be shared by weft_ref: the last weft_unref then discards it. */
void weft_command_keep(struct weft_command *command);

#endif
