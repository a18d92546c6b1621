#include "icd/check.h"

#include "runtime/queue/device_queue.h"

static const cl_int invalid[] = {
#define KIND(type) [(type) - WEFT_PLATFORM]
    KIND(WEFT_PLATFORM) = CL_INVALID_PLATFORM,
    KIND(WEFT_DEVICE) = CL_INVALID_DEVICE,
    KIND(WEFT_CONTEXT) = CL_INVALID_CONTEXT,
    KIND(WEFT_QUEUE) = CL_INVALID_COMMAND_QUEUE,
    KIND(WEFT_EVENT) = CL_INVALID_EVENT,
    KIND(WEFT_MEMORY) = CL_INVALID_MEM_OBJECT,
    KIND(WEFT_SAMPLER) = CL_INVALID_SAMPLER,
    KIND(WEFT_PROGRAM) = CL_INVALID_PROGRAM,
    KIND(WEFT_KERNEL) = CL_INVALID_KERNEL,
    KIND(WEFT_SEMAPHORE) = CL_INVALID_SEMAPHORE_KHR,
    KIND(WEFT_COMMAND_BUFFER) = CL_INVALID_COMMAND_BUFFER_KHR,
    KIND(WEFT_MUTABLE_COMMAND) = CL_INVALID_MUTABLE_COMMAND_KHR,
#undef KIND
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
