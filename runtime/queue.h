/* Command queues: the order in which commands may run. */
#ifndef WEFT_RUNTIME_QUEUE_H
#define WEFT_RUNTIME_QUEUE_H

#include "runtime/command.h"

struct _cl_command_queue {
    struct weft_object object;
    cl_context context;
    cl_device_id device;
};

#endif
