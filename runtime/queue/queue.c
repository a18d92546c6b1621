#include "runtime/queue/queue.h"

#include "runtime/core/error.h"
#include "runtime/queue/wait.h"

#include <stdlib.h>

static void destroy_queue(void *object)
{
    cl_command_queue queue = object;
    weft_dispatchers_remove_queue(queue);
    weft_unref(queue->device);
    weft_unref(queue->context);
    weft_object_free(queue);
}

cl_command_queue weft_queue_new(cl_context context, cl_device_id device,
                                cl_command_queue_properties modes)
{
    cl_command_queue queue = calloc(1, sizeof *queue);
    if (!queue)
        return NULL;
    weft_object_init(&queue->object, WEFT_QUEUE, destroy_queue);
    queue->context = weft_ref(context);
    queue->device = weft_ref(device);
    queue->thread_count = device->compute_units;
    queue->priority = WEFT_USUAL_PRIORITY;
    atomic_init(&queue->modes, modes);
    weft_dispatchers_add_queue(queue);
    return queue;
}

enum weft_urgency weft_queue_urgency(cl_command_queue queue)
{
    if (!queue->first_ready)
        return WEFT_NOT_NEEDED;
    return queue->first_ready->serial <= queue->flushed ? WEFT_AT_ONCE : WEFT_SOON;
}

void weft_queue_flush(cl_command_queue queue)
{
    weft_lock(&queue->lock);
    bool has_news = queue->flushed != queue->latest;
    queue->flushed = queue->latest;
    enum weft_urgency urgency = weft_queue_urgency(queue);
    weft_unlock(&queue->lock);
    /* An application that polls an event flushes again and again. */
    weft_dispatchers_notify(has_news || urgency == WEFT_NOT_NEEDED ? urgency : WEFT_SOON);
}

bool weft_queue_is_busy(cl_command_queue queue)
{
    weft_lock(&queue->lock);
    bool is_busy = queue->first != NULL;
    weft_unlock(&queue->lock);
    return is_busy;
}

static void make_ready(cl_command_queue queue, struct weft_command *command)
{
    command->earlier_ready = queue->last_ready;
    command->later_ready = NULL;
    *(queue->last_ready ? &queue->last_ready->later_ready : &queue->first_ready) = command;
    queue->last_ready = command;
    if (!queue->watch.is_active)
        weft_dispatchers_activate(queue);
}

bool weft_command_is_ready(struct weft_command *command)
{
    return command->blockers == 0 && weft_event_status(&command->event) == CL_SUBMITTED;
}

void weft_command_claim(struct weft_command *command)
{
    cl_command_queue queue = command->event.queue;
    struct weft_command *earlier = command->earlier_ready, *later = command->later_ready;
    *(earlier ? &earlier->later_ready : &queue->first_ready) = later;
    *(later ? &later->earlier_ready : &queue->last_ready) = earlier;
    atomic_store_explicit(&command->event.status, CL_RUNNING, memory_order_relaxed);
}

struct weft_command *weft_queue_claim_next(cl_command_queue queue, uint64_t through)
{
    struct weft_command *command = queue->first_ready;
    if (!command || command->serial > through)
        return NULL;
    weft_command_claim(command);
    return command;
}

static enum weft_urgency more_urgent(enum weft_urgency a, enum weft_urgency b)
{
    return a > b ? a : b;
}

enum weft_urgency weft_release_dependents(struct weft_edge *edges, cl_int status,
                                          enum weft_executor executor)
{
    /* The list has the latest first; commands should become ready as they were enqueued. */
    struct weft_edge *edge = NULL;
    for (struct weft_edge *next; edges; edges = next) {
        next = edges->next;
        edges->next = edge;
        edge = edges;
    }

    enum weft_urgency urgency = WEFT_NOT_NEEDED;
    for (struct weft_edge *next; edge; edge = next) {
        next = edge->next;
        struct weft_command *command = edge->dependent;
        /* Once unlocked, the command may run and take the queue's last reference with it. */
        cl_command_queue queue = weft_ref(command->event.queue);
        weft_lock(&queue->lock);
        command->doomed |= status < 0 && edge->passes_failure;
        if (--command->blockers == 0) {
            make_ready(queue, command);
            if (executor != WEFT_BY_WAITER)
                queue->flushed = queue->latest;
            urgency = more_urgent(urgency, weft_queue_urgency(queue));
        }
        weft_unlock(&queue->lock);
        weft_unref(queue);
    }
    return urgency;
}

/* Takes a command that has run out of the queue's order. */
static void retire(cl_command_queue queue, struct weft_command *command)
{
    struct weft_command *earlier = command->earlier, *later = command->later;
    *(earlier ? &earlier->later : &queue->first) = later;
    *(later ? &later->earlier : &queue->last) = earlier;
    if (queue->barrier == command)
        queue->barrier = NULL;
    if (!earlier && later && later->flags & WEFT_COMMAND_AFTER_ALL && --later->blockers == 0)
        make_ready(queue, later);
}

static void release_holdings(struct weft_command *command)
{
    if (command->kind->release)
        command->kind->release(command);
    for (uint32_t i = 0; i < command->edge_count; i++)
        weft_unref(command->edges[i].source);
    if (command->edges != command->inline_edges)
        free(command->edges);
}

static void note_failure(struct weft_command *command)
{
    cl_command_queue queue = command->event.queue;
    weft_lock(&queue->lock);
    command->has_untold_failure = true;
    command->reports_before = queue->failure_reports;
    queue->untold_failures++;
    weft_unlock(&queue->lock);
}

static cl_int run(struct weft_command *command)
{
    cl_event event = &command->event;
    cl_int status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    if (!command->doomed) {
        if (weft_event_has_listeners(event))
            weft_event_notify(event);
        if (event->profiled)
            event->times[WEFT_STARTED] = weft_now_ns();
        status = weft_hooks           ? weft_hooks->run(command)
                 : command->kind->run ? command->kind->run(command)
                                      : CL_SUCCESS;
        if (event->profiled)
            event->times[WEFT_ENDED] = weft_now_ns();
        if (status != CL_SUCCESS)
            note_failure(command);
    } else if (weft_hooks) {
        weft_hooks->run(command);
    }
    /* Before the event ends, so that an application that has waited holds the last references. */
    release_holdings(command);
    return status;
}

/* Ends a command that has run, and returns the next for this thread, claimed. */
static struct weft_command *end(struct weft_command *command, cl_int status, uint64_t through,
                                enum weft_executor executor)
{
    cl_event event = &command->event;
    cl_command_queue queue = event->queue;
    weft_lock(&queue->lock);
    retire(queue, command);
    bool has_listeners = weft_event_has_listeners(event);
    if (has_listeners)
        queue->announcing++;
    atomic_store_explicit(&event->status, status, memory_order_release);
    struct weft_edge *dependents = event->dependents;

    enum weft_urgency urgency = WEFT_NOT_NEEDED;
    if (dependents) {
        weft_unlock(&queue->lock);
        urgency = weft_release_dependents(dependents, status, executor);
        weft_lock(&queue->lock);
    }
    struct weft_command *next = weft_queue_claim_next(queue, through);
    urgency = more_urgent(urgency, weft_queue_urgency(queue));
    weft_unlock(&queue->lock);

    if (has_listeners) {
        weft_event_notify(event);
        queue->announcing--;
    }
    weft_event_announce(event);
    if (next || executor != WEFT_BY_DISPATCHER)
        weft_dispatchers_notify(urgency);
    return next;
}

void weft_command_execute(struct weft_command *command, uint64_t through,
                          enum weft_executor executor)
{
    while (command) {
        struct weft_command *next = end(command, run(command), through, executor);
        weft_unref(command);
        command = next;
    }
}

void weft_queue_abandon(cl_command_queue queue)
{
    static const struct weft_command_kind lost = {0};
    queue->announcing = 0;
    for (struct weft_command *command = queue->first; command; command = command->later) {
        command->doomed = true;
        queue->untold_failures++;
        if (weft_event_status(&command->event) != CL_RUNNING)
            continue;
        /* Its thread may have let go of some of what it held: leak the rest. */
        command->kind = &lost;
        command->edges = command->inline_edges;
        command->edge_count = 0;
        atomic_store_explicit(&command->event.status, CL_SUBMITTED, memory_order_relaxed);
        make_ready(queue, command);
    }
}

static void destroy_command(void *object)
{
    struct weft_command *command = object;
    weft_unref(command->event.queue);
    weft_object_free(command);
}

void *weft_command_new(cl_command_queue queue, cl_command_type type,
                       const struct weft_command_kind *kind, size_t size)
{
    struct weft_command *command = malloc(size);
    if (!command)
        return NULL;
    cl_command_queue_properties modes = atomic_load_explicit(&queue->modes, memory_order_relaxed);
    cl_event event = &command->event;
    weft_object_init(&event->object, WEFT_EVENT, destroy_command);
    event->context = queue->context;
    event->queue = weft_ref(queue);
    event->lock = &queue->lock;
    event->type = type;
    event->profiled = modes & CL_QUEUE_PROFILING_ENABLE;
    atomic_init(&event->status, CL_SUBMITTED);
    event->dependents = NULL;
    atomic_init(&event->listeners, NULL);
    event->has_sleepers = false;
    event->children_ns = 0;
    atomic_init(&event->announced, 0);

    command->kind = kind;
    command->flags = modes & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE ? 0 : WEFT_COMMAND_AFTER_ALL;
    command->doomed = command->has_untold_failure = false;
    command->edge_count = command->edges_ended = 0;
    command->edges = command->inline_edges;
    return command;
}

static void destroy_kept_command(void *object)
{
    release_holdings(object);
    destroy_command(object);
}

void weft_command_keep(struct weft_command *command)
{
    if (command)
        command->event.object.destroy = destroy_kept_command;
}

void weft_command_discard(struct weft_command *command)
{
    destroy_kept_command(command);
}

/* Needs the lock of the source, which has not ended. */
static void add_edge(struct weft_command *command, cl_event source, bool passes_failure)
{
    struct weft_edge *edge = &command->edges[command->edge_count++];
    *edge = (struct weft_edge){weft_ref(source), command, source->dependents, passes_failure};
    source->dependents = edge;
}

/* Says whether an event of the list has failed already. */
static bool add_wait_list(struct weft_command *command, const struct weft_enqueue *enqueue)
{
    bool failed = false;
    for (cl_uint i = 0; i < enqueue->wait_count; i++) {
        cl_event source = enqueue->wait_list[i];
        weft_lock(source->lock);
        if (!weft_event_has_ended(source))
            add_edge(command, source, true);
        else if (weft_event_status(source) < 0)
            failed = true;
        weft_unlock(source->lock);
    }
    return failed;
}

/* Puts a command last in the queue's order. */
static void append(cl_command_queue queue, struct weft_command *command)
{
    if (command->flags & WEFT_COMMAND_AFTER_ALL) {
        command->blockers += queue->last != NULL;
    } else if (queue->barrier) {
        add_edge(command, &queue->barrier->event, false);
        command->blockers++;
    }
    if (command->flags & WEFT_COMMAND_BEFORE_ALL)
        queue->barrier = command;
    command->serial = ++queue->latest;
    command->earlier = queue->last;
    command->later = NULL;
    *(queue->last ? &queue->last->later : &queue->first) = command;
    queue->last = command;
}

static cl_int wait_for_blocking(struct weft_command *command, const struct weft_enqueue *enqueue)
{
    cl_int status = weft_event_wait(&command->event);
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        status = weft_error(command->event.context, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                            "the command did not run, because an event in its wait list failed");
    else if (status == CL_SUCCESS)
        status = weft_queue_take_failure(enqueue->queue);

    if (status == CL_SUCCESS && enqueue->event)
        *enqueue->event = &command->event;
    else
        weft_release(command);
    return status;
}

cl_int weft_command_submit(struct weft_command *command, const struct weft_enqueue *enqueue)
{
    cl_command_queue queue = enqueue->queue;
    cl_event event = &command->event;
    if (enqueue->wait_count >= WEFT_INLINE_EDGES) { /* a barrier may need one more */
        command->edges = malloc(((size_t)enqueue->wait_count + 1) * sizeof *command->edges);
        if (!command->edges) {
            weft_command_discard(command);
            return weft_out_of_memory(queue->context);
        }
    }
    /* The queue holds one reference until the command has ended, and the caller may hold one. */
    bool has_handle = enqueue->event || enqueue->blocking;
    atomic_init(&event->object.app_refs, has_handle);
    atomic_init(&event->object.refs, 1 + has_handle);
    if (weft_hooks && has_handle)
        weft_hooks->held(&event->object, 1);
    if (weft_hooks)
        weft_hooks->submitted(command, enqueue);
    event->profiled &= enqueue->event != NULL;
    if (event->profiled)
        event->times[WEFT_QUEUED] = weft_now_ns();

    /* One too many, so that it cannot become ready before it is in the queue. */
    command->blockers = enqueue->wait_count + 1;
    bool failed = add_wait_list(command, enqueue);
    /* Before it can run: a callback or native kernel may look where the event is stored. */
    if (enqueue->event && !enqueue->blocking)
        *enqueue->event = event;

    weft_lock(&queue->lock);
    command->doomed |= failed;
    command->blockers -= enqueue->wait_count - command->edge_count + 1;
    append(queue, command);
    bool ready = command->blockers == 0;
    bool run_now = ready && (enqueue->blocking || command->flags & WEFT_COMMAND_BRIEF);
    if (run_now)
        atomic_store_explicit(&event->status, CL_RUNNING, memory_order_relaxed);
    else if (ready)
        make_ready(queue, command);
    weft_unlock(&queue->lock);

    if (run_now)
        weft_command_execute(command, 0, WEFT_BY_WAITER);
    else if (ready)
        weft_dispatchers_notify(WEFT_SOON);
    return enqueue->blocking ? wait_for_blocking(command, enqueue) : CL_SUCCESS;
}
