/* Markers and barriers: the commands that only order others. */
#include "icd/api.h"
#include "icd/check.h"
#include "runtime/exec/empty.h"

static cl_int enqueue_fence(cl_command_type type, const struct weft_enqueue *enqueue)
{
    cl_int status = weft_check_enqueue(enqueue);
    if (status != CL_SUCCESS)
        return status;
    struct weft_command *command = weft_empty_command(enqueue->queue, type, NULL);
    if (command && enqueue->wait_count == 0)
        command->flags |= WEFT_COMMAND_AFTER_ALL;
    if (command && type == CL_COMMAND_BARRIER)
        command->flags |= WEFT_COMMAND_BEFORE_ALL;
    return weft_submit_new(command, enqueue);
}

static cl_int enqueue_marker_with_wait_list(cl_command_queue queue, cl_uint wait_count,
                                            const cl_event *wait_list, cl_event *event)
{
    return enqueue_fence(CL_COMMAND_MARKER,
                         &(struct weft_enqueue){queue, wait_count, wait_list, event, false});
}

static cl_int enqueue_barrier_with_wait_list(cl_command_queue queue, cl_uint wait_count,
                                             const cl_event *wait_list, cl_event *event)
{
    return enqueue_fence(CL_COMMAND_BARRIER,
                         &(struct weft_enqueue){queue, wait_count, wait_list, event, false});
}

static cl_int enqueue_marker(cl_command_queue queue, cl_event *event)
{
    if (weft_object_is(queue, WEFT_QUEUE) && !event)
        return weft_error(queue->context, CL_INVALID_VALUE, "event is null");
    return enqueue_marker_with_wait_list(queue, 0, NULL, event);
}

static cl_int enqueue_barrier(cl_command_queue queue)
{
    return enqueue_barrier_with_wait_list(queue, 0, NULL, NULL);
}

static cl_int enqueue_wait_for_events(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    cl_int status = weft_check_handle(queue, WEFT_QUEUE);
    if (status != CL_SUCCESS)
        return status;
    if (!count || !events)
        return weft_error(queue->context, CL_INVALID_VALUE, "event_list is empty");
    for (cl_uint i = 0; i < count; i++)
        if (!weft_object_is(events[i], WEFT_EVENT))
            return weft_bad_handle(queue->context, events[i], WEFT_EVENT);
    return enqueue_barrier_with_wait_list(queue, count, events, NULL);
}

void weft_add_fence_api(cl_icd_dispatch *table)
{
    table->clEnqueueMarkerWithWaitList = enqueue_marker_with_wait_list;
    table->clEnqueueBarrierWithWaitList = enqueue_barrier_with_wait_list;
    table->clEnqueueMarker = enqueue_marker;
    table->clEnqueueBarrier = enqueue_barrier;
    table->clEnqueueWaitForEvents = enqueue_wait_for_events;
}
