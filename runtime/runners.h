/* The threads that run commands which nobody waits for. */
#ifndef WEFT_RUNTIME_RUNNERS_H
#define WEFT_RUNTIME_RUNNERS_H

#include "runtime/opencl.h"

enum weft_urgency {
    WEFT_NOT_NEEDED,
    WEFT_SOON, /* within a millisecond; usually costs one load */
    WEFT_AT_ONCE,
};

/* Says that a command has become ready. Call it with no lock held. */
void weft_runners_attend(enum weft_urgency urgency);

/* Whether one has been started. Until then a waiter cannot count on being woken. */
bool weft_runners_exist(void);

void weft_runners_add_queue(cl_command_queue queue);
void weft_runners_remove_queue(cl_command_queue queue);

/* The context's queues that hold commands, with a reference to each, and then null. To be freed.
 * Null if memory runs out. */
cl_command_queue *weft_runners_busy_queues(cl_context context);

#endif
