/* A wait that the application did not ask for, and so must never hang it. */
#ifndef WEFT_RUNTIME_INTEROP_STALL_H
#define WEFT_RUNTIME_INTEROP_STALL_H

#include "runtime/base/opencl.h"

/* Returns when the command has ended, or when no command of its context has been able to run for a
 * quarter of a second. It may then depend on a user event that only this thread will complete. */
void weft_wait_unless_stalled(cl_event command);

#endif
