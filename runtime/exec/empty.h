/* The command for a marker, a barrier, or a map of memory that is the host's already. */
#ifndef WEFT_RUNTIME_EXEC_EMPTY_H
#define WEFT_RUNTIME_EXEC_EMPTY_H

#include "runtime/queue/command.h"

/* Does nothing but take its place in the order, and keep `held` alive and fit to map. That may be
 * null. Null if memory runs out. */
struct weft_command *weft_empty_command(cl_command_queue queue, cl_command_type type, cl_mem held);

#endif
