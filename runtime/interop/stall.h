/* A wait that the application did not ask for, and so must never hang it. */
#ifndef WEFT_RUNTIME_INTEROP_STALL_H
#define WEFT_RUNTIME_INTEROP_STALL_H

#include "runtime/base/opencl.h"

/* Returns when the command has ended, or pauses the wait if the command needs this thread to go on,
 * as to set a user event. */
void weft_wait_unless_stalled(cl_event command);

/* Goes on with the paused waits. For the end of a call that may have let their commands run. */
void weft_resume_waits(void);

#endif
