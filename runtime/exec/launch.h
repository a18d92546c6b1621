/* The command that runs a kernel. It keeps the arguments that the kernel had when it was made. */
#ifndef WEFT_RUNTIME_EXEC_LAUNCH_H
#define WEFT_RUNTIME_EXEC_LAUNCH_H

#include "runtime/core/kernel.h"
#include "runtime/core/ndrange.h"
#include "runtime/queue/queue.h"

/* Not yet submitted, and fit to run any number of times. Null if memory runs out. */
struct weft_command *weft_launch_new(cl_command_queue queue, cl_command_type type, cl_kernel kernel,
                                     struct weft_jit_kernel *jit, const struct weft_ndrange *range);

#endif
