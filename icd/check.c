#include "icd/check.h"

#include "runtime/queue/device_queue.h"

static const cl_int invalid[] = {
    [WEFT_PLATFORM - WEFT_PLATFORM] = CL_INVALID_PLATFORM,
    [WEFT_DEVICE - WEFT_PLATFORM] = CL_INVALID_DEVICE,
    [WEFT_CONTEXT - WEFT_PLATFORM] = CL_INVALID_CONTEXT,
    [WEFT_QUEUE - WEFT_PLATFORM] = CL_INVALID_COMMAND_QUEUE,
    [WEFT_EVENT - WEFT_PLATFORM] = CL_INVALID_EVENT,
    [WEFT_MEMORY - WEFT_PLATFORM] = CL_INVALID_MEM_OBJECT,
    [WEFT_SAMPLER - WEFT_PLATFORM] = CL_INVALID_SAMPLER,
    [WEFT_PROGRAM - WEFT_PLATFORM] = CL_INVALID_PROGRAM,
    [WEFT_KERNEL - WEFT_PLATFORM] = CL_INVALID_KERNEL,
    [WEFT_SEMAPHORE - WEFT_PLATFORM] = CL_INVALID_SEMAPHORE_KHR,
    [WEFT_COMMAND_BUFFER - WEFT_PLATFORM] = CL_INVALID_COMMAND_BUFFER_KHR,
    [WEFT_MUTABLE_COMMAND - WEFT_PLATFORM] = CL_INVALID_MUTABLE_COMMAND_KHR,
};

cl_int weft_bad_handle(cl_context context, const void *handle, enum weft_type type)
{
    cl_int code = invalid[type - WEFT_PLATFORM];
    if (!handle)
        return weft_error(context, code, "the %s is null", weft_type_noun(type));
    return weft_error(context, code, "%p is not a live %s of this platform", handle,
                      weft_type_noun(type));
}

cl_int weft_retain_checked(void *handle, enum weft_type type)
{
    cl_int status = weft_check_handle(handle, type);
    if (status == CL_SUCCESS)
        weft_retain(handle);
    return status;
}

cl_int weft_release_checked(void *handle, enum weft_type type)
{
    cl_int status = weft_check_handle(handle, type);
    if (status != CL_SUCCESS || weft_release(handle))
        return status;
    cl_int code = invalid[type - WEFT_PLATFORM];
    return weft_error(NULL, code, "%s %p is released more often than it was retained",
                      weft_type_noun(type), handle);
}

cl_int weft_check_extension(cl_context context, enum weft_feature_id extension, cl_int code)
{
    if (weft_has_feature(extension))
        return CL_SUCCESS;
    weft_explain(context, code, "the device lacks %s", weft_features[extension].name);
    return code;
}

cl_int weft_check_host_queue(cl_command_queue queue)
{
    cl_int status = weft_check_handle(queue, WEFT_QUEUE);
    if (status == CL_SUCCESS && weft_queue_is_on_device(queue))
        return weft_error(queue->context, CL_INVALID_COMMAND_QUEUE,
                          "only kernels can use an on-device queue");
    return status;
}

cl_int weft_check_enqueue(const struct weft_enqueue *enqueue)
{
    cl_int status = weft_check_host_queue(enqueue->queue);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = enqueue->queue->context;
    if (!enqueue->wait_list != !enqueue->wait_count)
        return weft_error(context, CL_INVALID_EVENT_WAIT_LIST,
                          "num_events_in_wait_list is %u, but event_wait_list is %s",
                          enqueue->wait_count, enqueue->wait_list ? "not null" : "null");
    for (cl_uint i = 0; i < enqueue->wait_count; i++) {
        if (!weft_object_is(enqueue->wait_list[i], WEFT_EVENT))
            return weft_error(context, CL_INVALID_EVENT_WAIT_LIST,
                              "event_wait_list[%u] is not an event", i);
        if (enqueue->wait_list[i]->context != context)
            return weft_error(context, CL_INVALID_CONTEXT,
                              "event_wait_list[%u] and the queue have different contexts", i);
    }
    return CL_SUCCESS;
}
