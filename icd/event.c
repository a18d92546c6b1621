#include "icd/api.h"
#include "icd/check.h"
#include "icd/info.h"
#include "runtime/interop/stall.h"
#include "runtime/queue/callbacks.h"
#include "runtime/queue/wait.h"

static cl_event create_user_event(cl_context context, cl_int *errcode_ret)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS)
        return weft_created(NULL, status, errcode_ret);
    cl_event event = weft_user_event_new(context);
    return weft_created(event, event ? CL_SUCCESS : weft_out_of_memory(context), errcode_ret);
}

static cl_int set_user_event_status(cl_event event, cl_int execution_status)
{
    cl_int status = weft_check_handle(event, WEFT_EVENT);
    if (status != CL_SUCCESS)
        return status;
    if (event->type != CL_COMMAND_USER)
        return weft_error(event->context, CL_INVALID_EVENT, "the event is not a user event");
    if (execution_status > CL_COMPLETE)
        return weft_error(event->context, CL_INVALID_VALUE,
                          "execution_status is %d, but must be CL_COMPLETE or negative",
                          execution_status);
    if (!weft_user_event_end(event, execution_status))
        return weft_error(event->context, CL_INVALID_OPERATION,
                          "the event's status was set before");
    weft_call_stranded_callbacks();
    weft_resume_waits();
    return CL_SUCCESS;
}

static cl_int retain_event(cl_event event)
{
    return weft_retain_checked(event, WEFT_EVENT);
}

static cl_int release_event(cl_event event)
{
    return weft_release_checked(event, WEFT_EVENT);
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    if (!count || !events)
        return weft_error(NULL, CL_INVALID_VALUE, "event_list is empty");
    for (cl_uint i = 0; i < count; i++) {
        cl_int status = weft_check_handle(events[i], WEFT_EVENT);
        if (status != CL_SUCCESS)
            return status;
        if (events[i]->context != events[0]->context)
            return weft_error(events[0]->context, CL_INVALID_CONTEXT,
                              "event_list[0] and event_list[%u] have different contexts", i);
    }

    /* An event's callback may release it. */
    for (cl_uint i = 0; i < count; i++)
        weft_ref(events[i]);
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        cl_int outcome = weft_event_wait(events[i]);
        if (outcome < 0 && status == CL_SUCCESS)
            status = weft_error(events[i]->context, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                                "event_list[%u] failed with status %d", i, outcome);
        weft_unref(events[i]);
    }
    return status;
}

/* For an application that will not wait, but wants to hear of the event's end. */
static void flush_queue_of(cl_event event)
{
    if (event->queue && weft_event_status(event) == CL_SUBMITTED)
        weft_queue_flush(event->queue);
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t capacity, void *value,
                             size_t *size_ret)
{
    cl_int status = weft_check_handle(event, WEFT_EVENT);
    if (status != CL_SUCCESS)
        return status;
    const struct weft_info *out = &(struct weft_info){event->context, capacity, value, size_ret};
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE: return weft_info_handle(out, event->queue);
    case CL_EVENT_CONTEXT: return weft_info_handle(out, event->context);
    case CL_EVENT_COMMAND_TYPE: return weft_info_uint(out, event->type);
    case CL_EVENT_REFERENCE_COUNT: return weft_info_uint(out, weft_reference_count(event));
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        flush_queue_of(event);
        weft_ref(event); /* a callback may release it */
        weft_call_stranded_callbacks();
        status = weft_info_int(out, weft_event_tell(event, weft_event_status(event)));
        weft_unref(event);
        return status;
    default: return weft_info_unknown(out, name);
    }
}

static cl_int set_event_callback(cl_event event, cl_int trigger, weft_event_callback callback,
                                 void *user_data)
{
    cl_int status = weft_check_handle(event, WEFT_EVENT);
    if (status != CL_SUCCESS)
        return status;
    if (!callback)
        return weft_error(event->context, CL_INVALID_VALUE, "pfn_notify is null");
    if (trigger != CL_SUBMITTED && trigger != CL_RUNNING && trigger != CL_COMPLETE)
        return weft_error(
            event->context, CL_INVALID_VALUE,
            "command_exec_callback_type is %d, but must be CL_SUBMITTED, CL_RUNNING or CL_COMPLETE",
            trigger);
    weft_ref(event); /* the callback may release it */
    if (weft_event_listen(event, trigger, WEFT_APPLICATIONS_LISTENER, callback, user_data))
        flush_queue_of(event);
    else
        status = weft_out_of_memory(event->context);
    weft_unref(event);
    weft_call_stranded_callbacks();
    return status;
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t capacity,
                                 void *value, size_t *size_ret)
{
    cl_int status = weft_check_handle(event, WEFT_EVENT);
    if (status != CL_SUCCESS)
        return status;
    if (!event->profiled)
        return weft_error(event->context, CL_PROFILING_INFO_NOT_AVAILABLE,
                          "the event is not from a queue with CL_QUEUE_PROFILING_ENABLE");
    if (weft_event_show(event, weft_event_status(event)) != CL_COMPLETE)
        return weft_error(event->context, CL_PROFILING_INFO_NOT_AVAILABLE,
                          "the command is not complete");
    const struct weft_info *out = &(struct weft_info){event->context, capacity, value, size_ret};
    switch (name) {
    case CL_PROFILING_COMMAND_QUEUED:
    case CL_PROFILING_COMMAND_SUBMIT: return weft_info_ulong(out, event->times[WEFT_QUEUED]);
    case CL_PROFILING_COMMAND_START: return weft_info_ulong(out, event->times[WEFT_STARTED]);
    case CL_PROFILING_COMMAND_END:
        return weft_info_ulong(out, event->times[WEFT_ENDED] - event->children_ns);
    case CL_PROFILING_COMMAND_COMPLETE: return weft_info_ulong(out, event->times[WEFT_ENDED]);
    default: return weft_info_unknown(out, name);
    }
}

void weft_add_event_api(cl_icd_dispatch *table)
{
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = set_user_event_status;
    table->clRetainEvent = retain_event;
    table->clReleaseEvent = release_event;
    table->clWaitForEvents = wait_for_events;
    table->clGetEventInfo = get_event_info;
    table->clSetEventCallback = set_event_callback;
    table->clGetEventProfilingInfo = get_profiling_info;
}
