/* A command surely needs the waiting thread if all others are parked. But a thread that sleeps on a
 * timer or a socket may or may not be about to set a user event, and only time tells. */
#include "runtime/interop/stall.h"

#include "runtime/os/thread.h"
#include "runtime/queue/backlog.h"
#include "runtime/queue/queue.h"
#include "runtime/queue/wait.h"

#include <stdlib.h>

#define LOOK_NS UINT64_C(5000000)
#define PATIENCE_NS UINT64_C(10000000000)
/* In a queue where that ran out, so that it does not cost each frame. */
#define SHORT_PATIENCE_NS UINT64_C(250000000)
/* A kernel that runs for longer is taken to be waiting for this thread. */
#define LONGEST_RUN_NS (10 * PATIENCE_NS)

static atomic_bool has_paused;

/* Whether the user event passed. Another thread may be waiting for earlier commands before it acts,
 * so the clock stands while they run. */
static bool await_other_threads(cl_command_queue queue, struct weft_user_event *obstacle)
{
    uint64_t patience_ns = queue->stall.has_timed_out ? SHORT_PATIENCE_NS : PATIENCE_NS;
    uint64_t began_ns = weft_now_ns(), moved_ns = began_ns;
    struct weft_backlog backlog = weft_backlog_take();
    bool is_stalled = false;
    while (!is_stalled && !weft_event_has_ended(&obstacle->event) && !obstacle->follows) {
        uint64_t now = weft_now_ns();
        if (now - began_ns < LONGEST_RUN_NS && weft_backlog_is_moving(&backlog))
            moved_ns = now;
        if (now - moved_ns >= patience_ns)
            is_stalled = queue->stall.has_timed_out = true;
        else if (!(is_stalled = weft_other_threads_are_parked()))
            weft_event_sleep(&obstacle->event, LOOK_NS);
    }
    weft_backlog_free(&backlog);
    return !is_stalled;
}

/* Whether it ended. A thread that only helps leaves user events to the one whose wait it is. */
static bool await_command(cl_event command, bool is_helper, uint64_t deadline_ns)
{
    bool goes_on = true;
    while (goes_on && !weft_event_has_ended(command) && weft_now_ns() < deadline_ns) {
        weft_queue_flush(command->queue);
        cl_event obstacle = weft_find_user_obstacle(command);
        if (obstacle && obstacle->type == CL_COMMAND_USER) {
            goes_on = !is_helper &&
                      await_other_threads(command->queue, (struct weft_user_event *)obstacle);
        } else {
            /* A native kernel may need a lock that this thread holds. */
            weft_event_sleep(command, LOOK_NS);
            goes_on = weft_event_has_ended(command) || !weft_dispatchers_exist() ||
                      !weft_other_threads_are_parked();
        }
        weft_unref(obstacle);
    }
    return weft_event_has_ended(command);
}

void weft_wait_unless_stalled(cl_event command)
{
    if (await_command(command, false, WEFT_FOREVER))
        return;
    has_paused = true;
    command->queue->stall.thread = weft_thread_id();
    weft_lock(command->lock);
    ((struct weft_command *)command)->flags |= WEFT_COMMAND_AWAITED;
    weft_unlock(command->lock);
}

/* The queue's first awaited command after `*serial`, with a reference. */
static cl_event next_awaited(cl_command_queue queue, uint64_t *serial)
{
    weft_lock(&queue->lock);
    struct weft_command *command = queue->first;
    while (command && (command->serial <= *serial || !(command->flags & WEFT_COMMAND_AWAITED)))
        command = command->later;
    if (command)
        *serial = command->serial;
    weft_ref(command);
    weft_unlock(&queue->lock);
    return (cl_event)command;
}

static void resume_in(cl_command_queue queue)
{
    bool is_helper = queue->stall.thread != weft_thread_id(), goes_on = true;
    uint64_t serial = 0, deadline_ns = weft_now_ns() + LONGEST_RUN_NS;
    for (cl_event command; goes_on && (command = next_awaited(queue, &serial));) {
        if (!await_command(command, is_helper, deadline_ns)) {
            /* This thread is needed again, and will be back. */
            is_helper = true;
            goes_on = queue->modes & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        }
        weft_unref(command);
    }
}

void weft_resume_waits(void)
{
    if (!has_paused)
        return;
    cl_command_queue *queues = weft_dispatchers_busy_queues(NULL);
    for (cl_command_queue *queue = queues; queue && *queue; queue++) {
        if ((*queue)->stall.thread)
            resume_in(*queue);
        weft_unref(*queue);
    }
    free((void *)queues);
}
