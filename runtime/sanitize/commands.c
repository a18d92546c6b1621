/* Commands run as soon as they are enqueued, and the call waits for them. So their findings come in
 * the same order on every run, and their loans are in place before the host can go on. */
#include "runtime/queue/queue.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/loans.h"
#include "runtime/sanitize/watch.h"

#include <CL/cl_ext.h>

/* Milliseconds that a call waits for a kernel which may be waiting for the host. */
enum { MOST_PATIENCE = 100 };
#define MILLISECOND_NS UINT64_C(1000000)

static bool launches(cl_command_type type)
{
    return type == CL_COMMAND_NDRANGE_KERNEL || type == CL_COMMAND_TASK ||
           type == CL_COMMAND_COMMAND_BUFFER_KHR;
}

static bool transfers(cl_command_type type)
{
    return (type >= CL_COMMAND_READ_BUFFER && type <= CL_COMMAND_MARKER) ||
           (type >= CL_COMMAND_READ_BUFFER_RECT && type <= CL_COMMAND_SVM_MIGRATE_MEM &&
            type != CL_COMMAND_SVM_FREE) ||
           (type >= CL_COMMAND_MEMFILL_INTEL && type <= CL_COMMAND_MEMADVISE_INTEL);
}

void weft_check_submitted(struct weft_command *command, const struct weft_enqueue *enqueue)
{
    struct weft_activity *activity = weft_activity();
    command->event.object.life.state = weft_node_new(command, enqueue);
    if (transfers(command->event.type))
        command->flags |= WEFT_COMMAND_BRIEF;
    else if (launches(command->event.type) && activity && !activity->enqueued)
        activity->enqueued = weft_ref(command);
}

/* The thread that ran a command lets go of it only after it has ended. Till then a release would
 * not destroy its event or its queue, and a later use of those would pass. */
static void await_last_references(struct weft_object *event)
{
    uint64_t deadline = weft_now_ns() + 1000 * MILLISECOND_NS;
    for (uint32_t refs;
         (refs = event->refs) > 1U + (event->app_refs > 0) && weft_now_ns() < deadline;)
        if (!weft_spin_on(&event->refs, refs, MILLISECOND_NS / 100))
            weft_sleep_on(&event->refs, refs, MILLISECOND_NS / 10);
}

void weft_await_launch(struct weft_command *command)
{
    cl_event event = &command->event;
    weft_lock(event->lock);
    bool is_blocked = command->blockers;
    weft_unlock(event->lock);
    if (!is_blocked)
        weft_queue_flush(event->queue);
    for (unsigned waited = 0; !is_blocked && !weft_event_has_ended(event) &&
                              weft_dispatchers_exist() && waited < MOST_PATIENCE;
         waited += weft_launch_may_wait)
        weft_event_sleep(event, MILLISECOND_NS);
    if (weft_event_has_ended(event))
        await_last_references(&event->object);
    weft_unref(command);
}

static bool may_borrow(const struct weft_node *node)
{
    return !node->is_blocking && node->type != CL_COMMAND_UNMAP_MEM_OBJECT &&
           node->type != CL_COMMAND_SVM_UNMAP;
}

cl_int weft_check_run(struct weft_command *command)
{
    struct weft_node *node = command->event.object.life.state;
    struct weft_planned_loans loans;
    loans.count = 0;
    struct weft_activity activity = {.caller = node ? node->caller : &weft_unknown_caller,
                                     .command = node,
                                     .loans = node && may_borrow(node) ? &loans : NULL};
    weft_begin_activity(&activity);
    if (node)
        weft_node_start(command);
    /* These run the application's own code. */
    if (node && (node->type == CL_COMMAND_NATIVE_KERNEL || node->type == CL_COMMAND_SVM_FREE))
        weft_host_joins(node);
    cl_int status = command->doomed      ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                    : command->kind->run ? command->kind->run(command)
                                         : CL_SUCCESS;
    if (node) {
        weft_lock(&weft_order_lock);
        weft_make_loans(&loans, node);
        weft_node_end(command);
        weft_unlock(&weft_order_lock);
    }
    weft_end_activity(&activity);
    return status;
}
