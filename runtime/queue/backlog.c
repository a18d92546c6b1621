#include "runtime/queue/backlog.h"

#include "runtime/queue/queue.h"

#include <stdlib.h>

struct weft_backlog weft_backlog_take(void)
{
    struct weft_backlog backlog = {.queues = weft_dispatchers_busy_queues(NULL)};
    while (backlog.queues && backlog.queues[backlog.count])
        backlog.count++;
    backlog.last_serials = calloc(backlog.count + 1, sizeof *backlog.last_serials);
    for (size_t i = 0; backlog.last_serials && i < backlog.count; i++) {
        weft_lock(&backlog.queues[i]->lock);
        backlog.last_serials[i] = backlog.queues[i]->latest;
        weft_unlock(&backlog.queues[i]->lock);
    }
    return backlog;
}

static bool is_moving(cl_command_queue queue, uint64_t last_serial)
{
    weft_lock(&queue->lock);
    struct weft_command *command = queue->first;
    while (command && command->blockers > 0)
        command = queue->modes & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE ? command->later : NULL;
    bool has_one = command && command->serial <= last_serial;
    weft_unlock(&queue->lock);
    return has_one;
}

bool weft_backlog_is_moving(const struct weft_backlog *backlog)
{
    for (size_t i = 0; backlog->last_serials && i < backlog->count; i++)
        if (is_moving(backlog->queues[i], backlog->last_serials[i]))
            return true;
    return false;
}

void weft_backlog_free(struct weft_backlog *backlog)
{
    for (size_t i = 0; i < backlog->count; i++)
        weft_unref(backlog->queues[i]);
    free((void *)backlog->queues);
    free(backlog->last_serials);
}
