#include "runtime/interop/gate.h"

#include "runtime/core/error.h"
#include "runtime/os/counter.h"
#include "runtime/os/thread.h"
#include "runtime/queue/queue.h"

#include <stdlib.h>

struct watch {
    cl_event gate;
    void *owner;
    weft_file counter;
};

cl_event weft_gate_new(cl_context context)
{
    cl_event gate = weft_ref(weft_user_event_new(context));
    if (gate)
        weft_release(gate);
    return gate;
}

static void CL_CALLBACK end_gate(cl_event event, cl_int status, void *gate)
{
    (void)event;
    weft_user_event_end(gate, status);
    weft_unref(gate);
}

bool weft_gate_open_after(cl_event gate, cl_event event)
{
    ((struct weft_user_event *)gate)->follows = event;
    if (weft_event_listen(event, CL_COMPLETE, WEFT_OWN_LISTENER, end_gate, gate))
        return true;
    end_gate(event, CL_OUT_OF_HOST_MEMORY, gate);
    return false;
}

static void end_watch(struct watch *watch, cl_int status)
{
    weft_unref(watch->owner);
    end_gate(NULL, status, watch->gate);
    free(watch);
}

static void *await_count(void *argument)
{
    struct watch *watch = argument;
    bool is_good;
    if (weft_counter_take(watch->counter, &is_good))
        end_watch(watch, is_good ? CL_SUCCESS : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    else
        end_watch(watch, weft_error(watch->gate->context, CL_OUT_OF_RESOURCES,
                                    "the semaphore's file descriptor was closed"));
    return NULL;
}

static void CL_CALLBACK start_watch(cl_event marker, cl_int status, void *watch)
{
    if (status == CL_SUCCESS && !weft_thread_start("weft-semaphore", await_count, watch))
        status =
            weft_error(marker->context, CL_OUT_OF_RESOURCES, "the system allows no more threads");
    if (status != CL_SUCCESS)
        end_watch(watch, status);
}

bool weft_gate_open_on_count(cl_event gate, void *owner, weft_file counter,
                             const struct weft_enqueue *enqueue)
{
    static const struct weft_command_kind nothing = {0};
    struct weft_command *marker =
        weft_command_new(enqueue->queue, CL_COMMAND_MARKER, &nothing, sizeof *marker);
    if (!marker)
        return false;
    marker->flags |= WEFT_COMMAND_BRIEF;
    cl_event turn;
    struct weft_enqueue own = *enqueue;
    own.event = &turn;
    if (weft_command_submit(marker, &own) != CL_SUCCESS)
        return false;
    struct watch *watch = malloc(sizeof *watch);
    if (watch) {
        *watch = (struct watch){weft_ref(gate), weft_ref(owner), counter};
        if (!weft_event_listen(turn, CL_COMPLETE, WEFT_OWN_LISTENER, start_watch, watch))
            end_watch(watch, CL_OUT_OF_HOST_MEMORY);
    }
    weft_release(turn);
    return watch;
}
