/* The threads that run commands which nobody waits for. */
#ifndef WEFT_RUNTIME_QUEUE_DISPATCHERS_H
#define WEFT_RUNTIME_QUEUE_DISPATCHERS_H

#include "runtime/base/opencl.h"

enum weft_urgency {
    WEFT_NOT_NEEDED,
    WEFT_SOON, /* within a millisecond; usually costs one load */
    WEFT_AT_ONCE,
};

/* Says that a command has become ready. Call it with no lock held. */
void weft_dispatchers_notify(enum weft_urgency urgency);

/* Whether one has been started. Until then a waiter cannot count on being woken. */
bool weft_dispatchers_exist(void);

void weft_dispatchers_add_queue(cl_command_queue queue);
void weft_dispatchers_remove_queue(cl_command_queue queue);

/* The context's queues that hold commands, with a reference to each, and then null. To be freed.
 * Null if memory runs out. */
cl_command_queue *weft_dispatchers_busy_queues(cl_context context);

#endif
