/* A wait that the application did not ask for, and so must never hang it. */
#ifndef WEFT_RUNTIME_INTEROP_STALL_H
#define WEFT_RUNTIME_INTEROP_STALL_H

#include "runtime/base/opencl.h"

/* Returns when the command has ended, or when it depends on a user event that is left for this
 * thread to end. The wait then goes on inside the call that ends that event. */
void weft_wait_unless_stalled(cl_event command);

#endif
