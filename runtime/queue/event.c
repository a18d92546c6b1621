#include "runtime/queue/event.h"

#include "runtime/base/locks.h"
#include "runtime/queue/callbacks.h"
#include "runtime/queue/queue.h"

#include <limits.h>
#include <stdlib.h>

/* Less than going to sleep and being woken takes. */
#define SPIN_NS UINT64_C(10000)

static void destroy_user_event(void *object)
{
    cl_event event = object;
    for (struct weft_listener *listener = event->listeners, *next; listener; listener = next) {
        next = listener->next;
        free(listener);
    }
    weft_unref(event->context);
    weft_object_free(event);
}

cl_event weft_user_event_new(cl_context context)
{
    cl_event event = calloc(1, sizeof(struct weft_user_event));
    if (!event)
        return NULL;
    weft_object_init(&event->object, WEFT_EVENT, destroy_user_event);
    if (weft_hooks)
        weft_hooks->held(&event->object, 1);
    event->context = weft_ref(context);
    event->lock = WEFT_LOCK_OF(USER_EVENTS);
    event->type = CL_COMMAND_USER;
    atomic_init(&event->status, CL_SUBMITTED);
    return event;
}

void weft_event_tell_failure(cl_event event)
{
    cl_command_queue queue = event->queue;
    if (!queue)
        return;
    struct weft_command *command = (struct weft_command *)event;
    weft_lock(&queue->lock);
    if (command->has_untold_failure && command->reports_before == queue->failure_reports)
        queue->untold_failures--;
    command->has_untold_failure = false;
    weft_unlock(&queue->lock);
}

bool weft_user_event_end(cl_event event, cl_int status)
{
    if (weft_hooks)
        weft_hooks->user_event_ends(event);
    weft_lock(event->lock);
    if (weft_event_has_ended(event)) {
        weft_unlock(event->lock);
        return false;
    }
    weft_ref(event); /* a callback, or whoever sees the status, may release it */
    struct weft_edge *dependents = event->dependents;
    event->dependents = NULL;
    atomic_store_explicit(&event->status, status, memory_order_release);
    weft_unlock(event->lock);

    weft_dispatchers_notify(weft_release_dependents(dependents, status, WEFT_BY_OTHER));
    weft_event_announce(event);
    weft_unref(event);
    return true;
}

static void deliver(struct weft_listener *listener, cl_event event, cl_int status)
{
    listener->event = event;
    listener->status = status < 0 ? status : listener->trigger;
    if (listener->kind == WEFT_APPLICATIONS_LISTENER) {
        weft_post_callback(listener);
    } else {
        listener->callback(event, listener->status, listener->user_data);
        free(listener);
    }
}

bool weft_event_listen(cl_event event, cl_int trigger, enum weft_listener_kind kind,
                       weft_event_callback callback, void *user_data)
{
    struct weft_listener *listener = malloc(sizeof *listener);
    if (!listener)
        return false;
    *listener = (struct weft_listener){
        .trigger = trigger, .kind = kind, .callback = callback, .user_data = user_data};
    weft_lock(event->lock);
    cl_int status = weft_event_status(event);
    if (status > trigger) {
        listener->next = event->listeners;
        event->listeners = listener;
    }
    weft_unlock(event->lock);
    if (status <= trigger)
        deliver(listener, event, status);
    return true;
}

void weft_event_notify(cl_event event)
{
    /* The list has the latest first, and so `due` has the earliest first. */
    struct weft_listener *due = NULL, *kept = NULL, **end_of_kept = &kept;
    weft_lock(event->lock);
    cl_int status = weft_event_status(event);
    for (struct weft_listener *listener = event->listeners, *next; listener; listener = next) {
        next = listener->next;
        if (status <= listener->trigger) {
            listener->next = due;
            due = listener;
        } else {
            *end_of_kept = listener;
            end_of_kept = &listener->next;
        }
    }
    *end_of_kept = NULL;
    event->listeners = kept;
    weft_unlock(event->lock);

    for (struct weft_listener *next; due; due = next) {
        next = due->next;
        deliver(due, event, status);
    }
}

void weft_event_announce(cl_event event)
{
    if (weft_event_has_listeners(event))
        weft_event_notify(event);
    atomic_store_explicit(&event->announced, 1, memory_order_release);
    /* No lock is needed: nobody starts to sleep on an event that has ended. */
    if (event->has_sleepers)
        weft_wake(&event->announced, INT_MAX);
}

void weft_event_sleep(cl_event event, uint64_t timeout_ns)
{
    if (weft_root_device()->compute_units > 1 && weft_spin_on(&event->announced, 0, SPIN_NS))
        return;
    weft_lock(event->lock);
    bool ended = weft_event_has_ended(event);
    if (!ended)
        event->has_sleepers = true;
    weft_unlock(event->lock);
    if (!ended)
        weft_sleep_on(&event->announced, 0, timeout_ns);
}
