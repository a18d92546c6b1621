/* A user event is surely left for the waiting thread if all others are parked. But a thread that
 * sleeps on a timer or a socket may or may not be about to end it, and only time tells. So that
 * this does not cost each frame, a queue remembers the answer. */
#include "runtime/interop/stall.h"

#include "runtime/os/thread.h"
#include "runtime/queue/backlog.h"
#include "runtime/queue/queue.h"
#include "runtime/queue/wait.h"

#include <limits.h>
#include <stdlib.h>

#define LOOK_NS UINT64_C(5000000)
#define PATIENCE_NS UINT64_C(10000000000)

/* A queue's event_setter, beside threads' numbers. The second is for good. */
#define UNKNOWN_SETTER 0U
#define OTHER_SETTER UINT_MAX

enum outcome { PASSED, LEFT_FOR_CALLER, TIMED_OUT };

struct paused_wait {
    cl_event command;
    unsigned thread;
    bool has_timed_out;
};

static void CL_CALLBACK resume(cl_event obstacle, cl_int status, void *argument)
{
    (void)obstacle, (void)status;
    struct paused_wait *wait = argument;
    _Atomic unsigned *setter = &wait->command->queue->event_setter;
    if (wait->thread == weft_thread_id()) {
        if (wait->has_timed_out)
            atomic_compare_exchange_strong(setter, &(unsigned){UNKNOWN_SETTER}, wait->thread);
        weft_wait_unless_stalled(wait->command);
    } else {
        *setter = OTHER_SETTER;
    }
    weft_unref(wait->command);
    free(wait);
}

/* Fails if memory runs out. */
static bool pause_wait(cl_event command, struct weft_user_event *obstacle, bool has_timed_out)
{
    struct paused_wait *wait = malloc(sizeof *wait);
    if (!wait)
        return false;
    *wait = (struct paused_wait){weft_ref(command), weft_thread_id(), has_timed_out};
    obstacle->is_given_up = true;
    if (weft_event_listen(&obstacle->event, CL_COMPLETE, resume, wait))
        return true;
    weft_unref(command);
    free(wait);
    return false;
}

/* The other events with no queue stand for fences, which need nothing of this thread. */
static bool may_be_left_for_caller(cl_event obstacle)
{
    return obstacle->type == CL_COMMAND_USER || obstacle->type == CL_COMMAND_SEMAPHORE_WAIT_KHR;
}

/* Another thread may be waiting for earlier commands before it acts, so the clock stands while they
 * run. */
static enum outcome await_other_threads(cl_command_queue queue, struct weft_user_event *obstacle)
{
    bool is_applications = obstacle->event.type == CL_COMMAND_USER;
    if (obstacle->is_given_up || (is_applications && queue->event_setter == weft_thread_id()))
        return LEFT_FOR_CALLER;
    struct weft_backlog backlog = weft_backlog_take();
    enum outcome outcome = PASSED;
    uint64_t since_ns = weft_now_ns();
    while (outcome == PASSED && !weft_event_has_ended(&obstacle->event) && !obstacle->follows) {
        if (weft_backlog_is_moving(&backlog))
            since_ns = weft_now_ns();
        if (weft_other_threads_are_parked())
            outcome = LEFT_FOR_CALLER;
        else if (weft_now_ns() - since_ns >= PATIENCE_NS)
            outcome = TIMED_OUT;
        else
            weft_event_sleep(&obstacle->event, LOOK_NS);
    }
    weft_backlog_free(&backlog);
    if (outcome == PASSED && is_applications)
        queue->event_setter = OTHER_SETTER;
    return outcome;
}

void weft_wait_unless_stalled(cl_event command)
{
    for (bool is_paused = false; !is_paused && !weft_event_has_ended(command);) {
        weft_queue_flush(command->queue);
        cl_event obstacle = weft_find_user_obstacle(command);
        if (obstacle && may_be_left_for_caller(obstacle)) {
            struct weft_user_event *user_event = (struct weft_user_event *)obstacle;
            enum outcome outcome = await_other_threads(command->queue, user_event);
            is_paused = outcome != PASSED && pause_wait(command, user_event, outcome == TIMED_OUT);
        } else {
            weft_event_sleep(command, LOOK_NS);
        }
        weft_unref(obstacle);
    }
}
