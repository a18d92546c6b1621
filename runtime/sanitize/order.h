/* What orders commands, as vector clocks (Fidge 1988; Mattern 1989). The host's threads share one
 * clock, since their own locks cannot be seen. Wherever this is inexact it finds too much order,
 * and so may miss a race but never makes one up. */
#ifndef WEFT_RUNTIME_SANITIZE_ORDER_H
#define WEFT_RUNTIME_SANITIZE_ORDER_H

#include "runtime/base/list.h"
#include "runtime/queue/command.h"
#include "runtime/sanitize/calls.h"

/* A lane is a chain of commands of which each follows the one before. */
enum { WEFT_LANES = 32 };

struct weft_vector_clock {
    uint64_t ticks[WEFT_LANES];
};

struct weft_stamp {
    uint64_t tick;
    unsigned lane;
};

/* A command's, for as long as its event lives. A user event's has only the clock. */
struct weft_node {
    /* What precedes the command; once that has ended, the command too. */
    struct weft_vector_clock clock;
    struct weft_vector_clock submitted; /* the host's at that time */
    struct weft_stamp stamp;            /* from when it starts */
    struct weft_link pending;
    const struct weft_caller *caller;
    cl_command_type type;
    bool is_blocking;
    bool may_overlap; /* there are other queues, or its own is out of order */
    bool tells_host;  /* the host can see its end with no call, through atomics */
    cl_uint wait_count;
    cl_event wait_list[];
};

/* Guards the clocks, the touches, the loans and the quarantine. The journal's lock and that of
 * callers may be taken under it. */
extern struct weft_lock weft_order_lock;

static inline bool weft_follows(const struct weft_vector_clock *clock, struct weft_stamp stamp)
{
    return clock->ticks[stamp.lane] >= stamp.tick;
}

/* Null if memory has ever run out here, which ends the checks of order. */
struct weft_node *weft_node_new(struct weft_command *command, const struct weft_enqueue *enqueue);
void weft_node_start(struct weft_command *command);
/* The host learns that all before a command has ended. */
void weft_host_joins(const struct weft_node *node);

/* The rest need the lock. */
void weft_node_end(struct weft_command *command);
const struct weft_vector_clock *weft_host_clock(void);
/* What every command that is yet to end will follow. */
const struct weft_vector_clock *weft_horizon(void);
bool weft_knows_order(void);

#endif
