/* The commands that the process's queues held at one moment. Later ones do not count, so a backlog
 * runs out however busy the application is. */
#ifndef WEFT_RUNTIME_QUEUE_BACKLOG_H
#define WEFT_RUNTIME_QUEUE_BACKLOG_H

#include "runtime/base/opencl.h"

#include <stdbool.h>

struct weft_backlog {
    size_t count;
    cl_command_queue *queues;
    uint64_t *last_serials;
};

/* If memory runs out, it never moves. */
struct weft_backlog weft_backlog_take(void);
/* Whether one of its commands is ready or running. */
bool weft_backlog_is_moving(const struct weft_backlog *backlog);
void weft_backlog_free(struct weft_backlog *backlog);

#endif
