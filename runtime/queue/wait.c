#include "runtime/queue/wait.h"

#include "runtime/core/error.h"
#include "runtime/queue/callbacks.h"
#include "runtime/queue/queue.h"

#include <stdlib.h>

/* How often a waiter looks for work itself when the system refuses to start a dispatcher. */
#define RETRY_NS UINT64_C(1000000)

/* Events that the awaited one depends on, each on the next, with a reference to each. It is a
 * shortcut only: the walk can always start again from the awaited event. */
struct path {
    cl_event *events;
    size_t depth, capacity;
};

static void wait_for(cl_event event);

static void descend(struct path *path, cl_event event)
{
    if (path->depth == path->capacity) {
        size_t capacity = path->capacity ? 2 * path->capacity : 16;
        cl_event *events = (cl_event *)realloc((void *)path->events, capacity * sizeof *events);
        if (!events) {
            wait_for(event);
            weft_unref(event);
            return;
        }
        path->events = events;
        path->capacity = capacity;
    }
    path->events[path->depth++] = event;
}

/* What a waiter can do for one command: at most one of the two. */
struct step {
    struct weft_command *claimed;
    uint64_t through; /* what else of its queue the command depends on */
    cl_event obstacle;
};

/* Prefers a command, which the waiter can help along, to a user event. */
static cl_event find_obstacle(struct weft_command *command)
{
    while (command->edges_ended < command->edge_count &&
           weft_event_has_ended(command->edges[command->edges_ended].source))
        command->edges_ended++;
    for (uint32_t i = command->edges_ended; i < command->edge_count; i++) {
        cl_event source = command->edges[i].source;
        if (source->queue && weft_event_status(source) == CL_SUBMITTED)
            return source;
    }
    return NULL;
}

static struct step find_step(struct weft_command *command)
{
    cl_command_queue queue = command->event.queue;
    struct step step = {0};
    weft_lock(&queue->lock);
    if (weft_event_status(&command->event) == CL_SUBMITTED) {
        if (command->flags & WEFT_COMMAND_AFTER_ALL) {
            step.through = command->serial;
            step.claimed = weft_queue_claim_next(queue, step.through);
            command = queue->first;
        }
        if (!step.claimed && weft_command_is_ready(command)) {
            weft_command_claim(command);
            step.claimed = command;
        }
        if (!step.claimed && weft_event_status(&command->event) == CL_SUBMITTED)
            step.obstacle = weft_ref(find_obstacle(command));
    }
    weft_unlock(&queue->lock);
    return step;
}

/* Leaves the rest to the dispatchers, and to whoever ends the user events. */
static void sleep_on(cl_event event, const struct path *path)
{
    weft_call_stranded_callbacks();
    for (size_t i = 0; i < path->depth; i++)
        if (i == 0 || path->events[i]->queue != path->events[i - 1]->queue)
            weft_queue_flush(path->events[i]->queue);
    if (event->queue)
        weft_queue_flush(event->queue);
    weft_event_sleep(event, weft_dispatchers_exist() ? WEFT_FOREVER : RETRY_NS);
}

static void wait_for(cl_event event)
{
    struct path path = {0};
    while (!weft_event_has_ended(event)) {
        cl_event nearest = path.depth ? path.events[path.depth - 1] : event;
        if (weft_event_has_ended(nearest)) {
            if (path.depth)
                weft_unref(path.events[--path.depth]);
            continue;
        }
        struct step step = {0};
        if (nearest->queue)
            step = find_step((struct weft_command *)nearest);
        if (step.claimed)
            weft_command_execute(step.claimed, step.through, WEFT_BY_WAITER);
        else if (step.obstacle)
            descend(&path, step.obstacle);
        else if (!weft_event_has_ended(nearest))
            sleep_on(event, &path);
    }
    while (path.depth)
        weft_unref(path.events[--path.depth]);
    free((void *)path.events);
}

cl_int weft_event_wait(cl_event event)
{
    wait_for(event);
    weft_await_callbacks(event->queue);
    return weft_event_tell(event, weft_event_status(event));
}

/* One event that this one cannot end before, with a reference. Null if none holds it up. */
static cl_event find_source(cl_event event)
{
    cl_event source = NULL;
    weft_lock(event->lock);
    if (weft_event_status(event) == CL_SUBMITTED && !event->queue) {
        source = ((struct weft_user_event *)event)->follows;
    } else if (weft_event_status(event) == CL_SUBMITTED) {
        struct weft_command *command = (struct weft_command *)event;
        if (command->flags & WEFT_COMMAND_AFTER_ALL)
            command = event->queue->first;
        for (uint32_t i = command->edges_ended; command->blockers && i < command->edge_count; i++)
            if (!weft_event_has_ended(command->edges[i].source)) {
                source = command->edges[i].source;
                break;
            }
    }
    weft_ref(source);
    weft_unlock(event->lock);
    return source;
}

cl_event weft_find_user_obstacle(cl_event event)
{
    /* A semaphore's signal may come after its own wait. Brent's method ends such a cycle. */
    cl_event mark = NULL, source;
    weft_ref(event);
    for (size_t steps = 1; event != mark && (source = find_source(event)); steps++) {
        if (!(steps & (steps - 1)))
            mark = event;
        weft_unref(event);
        event = source;
    }
    if (event != mark && !event->queue && !weft_event_has_ended(event))
        return event;
    weft_unref(event);
    return NULL;
}

void weft_queue_finish(cl_command_queue queue)
{
    weft_lock(&queue->lock);
    uint64_t through = queue->latest;
    while (queue->first && queue->first->serial <= through) {
        struct weft_command *claimed = weft_queue_claim_next(queue, through);
        if (claimed) {
            weft_unlock(&queue->lock);
            weft_command_execute(claimed, through, WEFT_BY_WAITER);
        } else {
            /* One wait instead of many, where the last command follows all the others. */
            struct weft_command *last = queue->last;
            bool last_covers = last->serial <= through && last->flags & WEFT_COMMAND_AFTER_ALL;
            cl_event event = weft_ref(last_covers ? last : queue->first);
            weft_unlock(&queue->lock);
            wait_for(event);
            weft_unref(event);
        }
        weft_lock(&queue->lock);
    }
    weft_unlock(&queue->lock);
    weft_await_callbacks(queue);
    if (weft_hooks)
        weft_hooks->awaited(&queue->object);
}

bool weft_context_finish(cl_context context)
{
    cl_command_queue *queues = weft_dispatchers_busy_queues(context);
    if (!queues)
        return false;
    for (cl_command_queue *queue = queues; *queue; queue++) {
        weft_queue_finish(*queue);
        weft_unref(*queue);
    }
    free((void *)queues);
    if (weft_hooks)
        weft_hooks->awaited(&context->object);
    return true;
}

cl_int weft_queue_take_failure(cl_command_queue queue)
{
    if (!atomic_load_explicit(&queue->untold_failures, memory_order_relaxed))
        return CL_SUCCESS;
    weft_lock(&queue->lock);
    bool has_failure = atomic_exchange(&queue->untold_failures, 0);
    queue->failure_reports++;
    weft_unlock(&queue->lock);
    if (!has_failure)
        return CL_SUCCESS;
    return weft_error(queue->context, CL_OUT_OF_RESOURCES,
                      "an earlier command in this queue failed, so its results are missing");
}
