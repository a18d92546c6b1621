/* The threads that run commands which nobody waits for. */
#ifndef WEFT_RUNTIME_QUEUE_DISPATCHERS_H
#define WEFT_RUNTIME_QUEUE_DISPATCHERS_H

#include "runtime/base/list.h"
#include "runtime/base/opencl.h"

/* What the dispatchers keep in each queue. All is under their lock but `is_active`, which is under
 * the queue's. */
struct weft_queue_watch {
    struct weft_link in_all, in_active;
    cl_command_queue next_activated;
    bool is_active;
    uint64_t tick_ns,
        latest_at_tick; /* when they last noted its latest command, and which it was */
};

enum weft_queue_priority {
    WEFT_HIGH_PRIORITY,
    WEFT_USUAL_PRIORITY,
    WEFT_LOW_PRIORITY,
    WEFT_PRIORITIES
};

enum weft_urgency {
    WEFT_NOT_NEEDED,
    WEFT_SOON, /* within a millisecond; usually costs one load */
    WEFT_AT_ONCE,
};

/* Has them look at a queue until it has no ready command. Needs the queue's lock. */
void weft_dispatchers_activate(cl_command_queue queue);

/* Says that a command has become ready. Call it with no lock held. */
void weft_dispatchers_notify(enum weft_urgency urgency);

/* Whether one has been started. Until then a waiter cannot count on being woken. */
bool weft_dispatchers_exist(void);

void weft_dispatchers_add_queue(cl_command_queue queue);
void weft_dispatchers_remove_queue(cl_command_queue queue);

/* The queues that hold commands, in one context or, given null, in all. There is a reference to
 * each, and then null. To be freed. Null if memory runs out. */
cl_command_queue *weft_dispatchers_busy_queues(cl_context context);

#endif
