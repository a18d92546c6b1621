/* On-device queues. They hold no commands: a kernel's children belong to its launch
 * (launch_tree.h), and a queue only allows the kernel to make them. */
#ifndef WEFT_RUNTIME_QUEUE_DEVICE_QUEUE_H
#define WEFT_RUNTIME_QUEUE_DEVICE_QUEUE_H

#include "runtime/queue/queue.h"

#define WEFT_USUAL_DEVICE_QUEUE_BYTES (16U << 20)
/* A launch's waiting children may take this much, whatever sizes their queues were given. */
#define WEFT_MAX_DEVICE_QUEUE_BYTES (256U << 20)
/* What the device promises. Only memory limits either. */
#define WEFT_DEVICE_QUEUE_COUNT 1024
#define WEFT_DEVICE_EVENT_COUNT 65536

static inline bool weft_queue_is_on_device(cl_command_queue queue)
{
    return atomic_load_explicit(&queue->modes, memory_order_relaxed) & CL_QUEUE_ON_DEVICE;
}

/* Null if there is none. The caller gets no reference. */
cl_command_queue weft_default_device_queue(cl_context context, cl_device_id device);
void weft_set_default_device_queue(cl_command_queue queue);

/* Makes a new queue the default if there is none. Else releases it, and returns the default,
 * retained. */
cl_command_queue weft_offer_default_device_queue(cl_command_queue queue);

/* Ends a queue's time as the default, if the application no longer holds it. */
void weft_device_queue_released(cl_command_queue queue);

#endif
