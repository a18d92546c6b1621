/* Waiting. A thread that waits runs the commands that its wait depends on, and no others. */
#ifndef WEFT_RUNTIME_QUEUE_WAIT_H
#define WEFT_RUNTIME_QUEUE_WAIT_H

#include "runtime/base/opencl.h"

/* Returns the status that the event ended with. */
cl_int weft_event_wait(cl_event event);

/* A user event that `event` cannot end before, with a reference. Null if what it awaits first is
 * ready or running. */
cl_event weft_find_user_obstacle(cl_event event);

/* Waits for every command enqueued so far. */
void weft_queue_finish(cl_command_queue queue);

/* Likewise, in all of the context's queues. Fails if memory runs out. */
bool weft_context_finish(cl_context context);

/* An explained error, once, if a command has failed and the application has not seen that in its
 * event; else CL_SUCCESS. */
cl_int weft_queue_take_failure(cl_command_queue queue);

#endif
