#include "runtime/interop/stall.h"

#include "runtime/queue/queue.h"

#include <stdlib.h>

#define LOOK_NS UINT64_C(10000000)
#define PATIENCE_NS UINT64_C(250000000)

static bool is_moving(cl_command_queue queue)
{
    weft_lock(&queue->lock);
    struct weft_command *command = queue->first;
    while (command && command->blockers > 0)
        command = command->later;
    weft_unlock(&queue->lock);
    return command;
}

static bool has_moving_queue(cl_context context)
{
    bool has_one = false;
    cl_command_queue *queues = weft_dispatchers_busy_queues(context);
    for (cl_command_queue *queue = queues; queue && *queue; queue++) {
        has_one |= is_moving(*queue);
        weft_unref(*queue);
    }
    free((void *)queues);
    return has_one;
}

void weft_wait_unless_stalled(cl_event command)
{
    uint64_t moved_ns = weft_now_ns();
    while (!weft_event_has_ended(command) && weft_now_ns() - moved_ns < PATIENCE_NS) {
        weft_queue_flush(command->queue);
        weft_event_sleep(command, LOOK_NS);
        if (!weft_event_has_ended(command) && has_moving_queue(command->context))
            moved_ns = weft_now_ns();
    }
}
