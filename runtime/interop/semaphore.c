#include "runtime/interop/semaphore.h"

#include "runtime/base/locks.h"
#include "runtime/core/error.h"
#include "runtime/interop/gate.h"
#include "runtime/interop/stall.h"
#include "runtime/os/counter.h"
#include "runtime/os/fork.h"
#include "runtime/queue/queue.h"

#include <stdlib.h>

/* In `signals` the event is the signal's. In `waits` it is a gate, which the wait depends on. */
struct unpaired {
    struct weft_link link;
    cl_event event;
};

struct operation {
    struct weft_command command;
    uint32_t fork_generation;
    cl_uint count;
    cl_semaphore_khr semaphores[];
};

static cl_event take_first(struct weft_list *list)
{
    if (!list->first)
        return NULL;
    struct unpaired *first = WEFT_ITEM_OF(list->first, struct unpaired, link);
    cl_event event = first->event;
    weft_list_remove(list, &first->link);
    free(first);
    return event;
}

static void destroy_semaphore(void *object)
{
    cl_semaphore_khr semaphore = object;
    while (semaphore->signals.first)
        weft_unref(take_first(&semaphore->signals));
    while (semaphore->waits.first)
        weft_unref(take_first(&semaphore->waits));
    if (semaphore->counter != WEFT_NO_FILE)
        weft_file_close(semaphore->counter);
    weft_unref(semaphore->context);
    weft_object_free(semaphore);
}

cl_semaphore_khr weft_semaphore_new(cl_context context, cl_device_id device, weft_file counter)
{
    cl_semaphore_khr semaphore = calloc(1, sizeof *semaphore);
    if (!semaphore)
        return NULL;
    weft_object_init(&semaphore->object, WEFT_SEMAPHORE, destroy_semaphore);
    semaphore->context = weft_ref(context);
    semaphore->device = device;
    semaphore->counter = counter;
    return semaphore;
}

bool weft_semaphore_is_signalled(cl_semaphore_khr semaphore)
{
    return semaphore->counter == WEFT_NO_FILE ? semaphore->balance > 0
                                              : weft_counter_is_positive(semaphore->counter);
}

/* Takes over the first of `partners` and returns it. If there is none, `event` joins `peers`, with
 * a new reference, and is returned. Null if memory runs out. */
static cl_event pair(cl_event event, struct weft_list *peers, struct weft_list *partners)
{
    weft_lock(WEFT_LOCK_OF(SEMAPHORES));
    cl_event partner = take_first(partners);
    struct unpaired *entry = partner ? NULL : malloc(sizeof *entry);
    if (entry) {
        entry->event = weft_ref(event);
        weft_list_append(peers, &entry->link);
    }
    weft_unlock(WEFT_LOCK_OF(SEMAPHORES));
    return entry ? event : partner;
}

static cl_int run(struct weft_command *command)
{
    const struct operation *operation = (struct operation *)command;
    bool signals = command->event.type == CL_COMMAND_SEMAPHORE_SIGNAL_KHR;
    for (cl_uint i = 0; i < operation->count; i++) {
        cl_semaphore_khr semaphore = operation->semaphores[i];
        semaphore->balance += signals ? 1 : -1;
        if (signals && semaphore->counter != WEFT_NO_FILE &&
            !weft_counter_add(semaphore->counter, true))
            return weft_error(semaphore->context, CL_OUT_OF_RESOURCES,
                              "the semaphore's file descriptor was closed");
    }
    return CL_SUCCESS;
}

/* One that fails still takes its place in the pairs. In a forked child that is the parent's to do.
 */
static void release(struct weft_command *command)
{
    const struct operation *operation = (struct operation *)command;
    bool signals = command->event.type == CL_COMMAND_SEMAPHORE_SIGNAL_KHR;
    bool has_failed = command->doomed && operation->fork_generation == weft_fork_generation;
    for (cl_uint i = 0; i < operation->count; i++) {
        cl_semaphore_khr semaphore = operation->semaphores[i];
        if (has_failed)
            semaphore->balance += signals ? 1 : -1;
        if (has_failed && signals && semaphore->counter != WEFT_NO_FILE)
            weft_counter_add(semaphore->counter, false);
        weft_unref(semaphore);
    }
}

static cl_int submit(cl_command_type type, const cl_semaphore_khr *semaphores, cl_uint count,
                     const struct weft_enqueue *enqueue)
{
    static const struct weft_command_kind kind = {.run = run, .release = release};
    struct operation *operation = weft_command_new(
        enqueue->queue, type, &kind, sizeof *operation + count * sizeof(cl_semaphore_khr));
    if (!operation)
        return weft_out_of_memory(enqueue->queue->context);
    operation->command.flags |= WEFT_COMMAND_BRIEF;
    operation->fork_generation = weft_fork_generation;
    operation->count = count;
    for (cl_uint i = 0; i < count; i++)
        operation->semaphores[i] = weft_ref(semaphores[i]);
    return weft_command_submit(&operation->command, enqueue);
}

static bool offer_signal(cl_semaphore_khr semaphore, cl_event signal)
{
    if (semaphore->counter != WEFT_NO_FILE)
        return true;
    cl_event gate = pair(signal, &semaphore->signals, &semaphore->waits);
    return gate == signal || (gate && weft_gate_open_after(gate, signal));
}

cl_int weft_enqueue_signal(const cl_semaphore_khr *semaphores, cl_uint count,
                           const struct weft_enqueue *enqueue)
{
    cl_event signal;
    struct weft_enqueue own = *enqueue;
    own.event = &signal;
    cl_int status = submit(CL_COMMAND_SEMAPHORE_SIGNAL_KHR, semaphores, count, &own);
    if (status != CL_SUCCESS)
        return status;
    for (cl_uint i = 0; i < count; i++)
        if (!offer_signal(semaphores[i], signal))
            status = weft_out_of_memory(signal->context);
    if (enqueue->event && status == CL_SUCCESS)
        *enqueue->event = signal;
    else
        weft_release(signal);
    weft_resume_waits();
    return status;
}

/* The event that a wait must follow, with a reference. Null if memory runs out. */
static cl_event find_signal(cl_semaphore_khr semaphore, const struct weft_enqueue *enqueue)
{
    cl_event gate = weft_gate_new(semaphore->context), signal = NULL;
    if (gate && semaphore->counter == WEFT_NO_FILE)
        signal = pair(gate, &semaphore->waits, &semaphore->signals);
    else if (gate && weft_gate_open_on_count(gate, semaphore, semaphore->counter, enqueue))
        signal = gate;
    if (signal != gate)
        weft_unref(gate);
    return signal;
}

cl_int weft_enqueue_wait(const cl_semaphore_khr *semaphores, cl_uint count,
                         const struct weft_enqueue *enqueue)
{
    cl_context context = enqueue->queue->context;
    cl_event *events = (cl_event *)calloc((size_t)count + enqueue->wait_count, sizeof(cl_event));
    if (!events)
        return weft_out_of_memory(context);
    for (cl_uint i = 0; i < enqueue->wait_count; i++)
        events[count + i] = enqueue->wait_list[i];
    cl_uint found = 0;
    while (found < count && (events[found] = find_signal(semaphores[found], enqueue)))
        found++;

    struct weft_enqueue own = *enqueue;
    own.wait_count += count;
    own.wait_list = events;
    cl_int status = found == count ? submit(CL_COMMAND_SEMAPHORE_WAIT_KHR, semaphores, count, &own)
                                   : weft_out_of_memory(context);
    for (cl_uint i = 0; i < found; i++)
        weft_unref(events[i]);
    free((void *)events);
    return status;
}
