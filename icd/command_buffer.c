/* cl_khr_command_buffer: making, finalizing and enqueueing. */
#include "icd/command_buffer.h"

#include "icd/api.h"
#include "icd/info.h"
#include "icd/properties.h"

static cl_int check_creation(cl_uint queue_count, const cl_command_queue *queues,
                             const cl_properties *properties)
{
    static const cl_properties known[] = {CL_COMMAND_BUFFER_FLAGS_KHR,
                                          CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, 0};
    if (queue_count != 1 || !queues)
        return weft_error(NULL, CL_INVALID_VALUE, "a command buffer needs exactly one queue");
    cl_int status = weft_check_host_queue(queues[0]);
    if (status != CL_SUCCESS ||
        (status = weft_check_properties(queues[0]->context, properties, known, CL_INVALID_VALUE)))
        return status;
    const cl_bitfield flags =
        CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR;
    const cl_bitfield asserts = CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR;
    if (weft_property(properties, known[0], 0) & ~flags ||
        weft_property(properties, known[1], 0) & ~asserts)
        return weft_error(queues[0]->context, CL_INVALID_VALUE,
                          "a property's value has an unknown bit");
    return CL_SUCCESS;
}

static cl_command_buffer_khr create(cl_uint queue_count, const cl_command_queue *queues,
                                    const cl_properties *properties, cl_int *errcode_ret)
{
    cl_int status = check_creation(queue_count, queues, properties);
    if (status != CL_SUCCESS)
        return weft_created(NULL, status, errcode_ret);
    cl_command_buffer_khr buffer = weft_command_buffer_new(queues[0]);
    if (!buffer)
        return weft_created(NULL, weft_out_of_memory(queues[0]->context), errcode_ret);
    buffer->property_count = weft_copy_properties(buffer->properties, properties);
    return weft_created(buffer, CL_SUCCESS, errcode_ret);
}

static cl_int retain(cl_command_buffer_khr buffer)
{
    return weft_retain_checked(buffer, WEFT_COMMAND_BUFFER);
}

static cl_int release(cl_command_buffer_khr buffer)
{
    return weft_release_checked(buffer, WEFT_COMMAND_BUFFER);
}

cl_int weft_check_record(const struct weft_record *record)
{
    cl_command_buffer_khr buffer = record->buffer;
    cl_int status = weft_check_handle(buffer, WEFT_COMMAND_BUFFER);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = buffer->queue->context;
    if (record->queue)
        return weft_error(context, CL_INVALID_COMMAND_QUEUE, "command_queue must be null");
    if (buffer->is_finalized)
        return weft_error(context, CL_INVALID_OPERATION, "the command buffer is finalized");
    if (!record->wait_list != !record->wait_count)
        return weft_error(context, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
                          "sync_point_wait_list must be null exactly if its length is 0, or "
                          "else " WEFT_OLD_DRAFT);
    for (cl_uint i = 0; i < record->wait_count; i++)
        if (record->wait_list[i] == 0 || record->wait_list[i] > buffer->step_count)
            return weft_error(context, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
                              "sync_point_wait_list[%u] is no sync point of this command buffer",
                              i);
    return CL_SUCCESS;
}

cl_int weft_record(const struct weft_record *record, struct weft_command *step,
                   cl_mutable_command_khr dispatch)
{
    cl_sync_point_khr point = weft_command_buffer_append(record->buffer, step, dispatch);
    if (!point)
        return weft_out_of_memory(record->buffer->queue->context);
    if (record->sync_point)
        *record->sync_point = point;
    if (record->handle)
        *record->handle = dispatch;
    return CL_SUCCESS;
}

static cl_int finalize(cl_command_buffer_khr buffer)
{
    cl_int status = weft_check_handle(buffer, WEFT_COMMAND_BUFFER);
    if (status == CL_SUCCESS && atomic_exchange(&buffer->is_finalized, true))
        return weft_error(buffer->queue->context, CL_INVALID_OPERATION,
                          "the command buffer was finalized before");
    return status;
}

static cl_command_buffer_state_khr state_of(cl_command_buffer_khr buffer)
{
    if (!buffer->is_finalized)
        return CL_COMMAND_BUFFER_STATE_RECORDING_KHR;
    return buffer->missing_count ? CL_COMMAND_BUFFER_STATE_FINALIZED_KHR
                                 : CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR;
}

static cl_int enqueue_buffer(cl_uint queue_count, cl_command_queue *queues,
                             cl_command_buffer_khr buffer, cl_uint wait_count,
                             const cl_event *wait_list, cl_event *event)
{
    cl_int status = weft_check_handle(buffer, WEFT_COMMAND_BUFFER);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = buffer->queue->context;
    if (state_of(buffer) != CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR)
        return weft_error(context, CL_INVALID_OPERATION, "the command buffer %s",
                          buffer->is_finalized ? "has a kernel that lacks arguments"
                                               : "is not finalized");
    if (queue_count != (queues != NULL))
        return weft_error(context, CL_INVALID_VALUE,
                          "queues must be null, or hold exactly one queue");

    struct weft_enqueue enqueue = {queues ? queues[0] : buffer->queue, wait_count, wait_list, event,
                                   false};
    if ((status = weft_check_enqueue(&enqueue)))
        return status;
    if (enqueue.queue->context != context)
        return weft_error(context, CL_INVALID_CONTEXT,
                          "the queue and the command buffer have different contexts");
    if (enqueue.queue->device != buffer->queue->device)
        return weft_error(context, CL_INVALID_DEVICE,
                          "the queue and the command buffer have different devices");
    return weft_submit_new(weft_replay_new(buffer, enqueue.queue), &enqueue);
}

static cl_int get_info(cl_command_buffer_khr buffer, cl_command_buffer_info_khr name,
                       size_t capacity, void *value, size_t *size_ret)
{
    cl_int status = weft_check_handle(buffer, WEFT_COMMAND_BUFFER);
    if (status != CL_SUCCESS)
        return status;
    const struct weft_info *out =
        &(struct weft_info){buffer->queue->context, capacity, value, size_ret};
    switch (name) {
    case CL_COMMAND_BUFFER_NUM_QUEUES_KHR: return weft_info_uint(out, 1);
    case CL_COMMAND_BUFFER_QUEUES_KHR: return weft_info_handle(out, buffer->queue);
    case CL_COMMAND_BUFFER_CONTEXT_KHR: return weft_info_handle(out, buffer->queue->context);
    case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR:
        return weft_info_uint(out, weft_reference_count(buffer));
    case CL_COMMAND_BUFFER_STATE_KHR: return weft_info_uint(out, state_of(buffer));
    case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
        return weft_info_array(out, buffer->properties, buffer->property_count);
    default: return weft_info_unknown(out, name);
    }
}

void weft_add_command_buffer_api(cl_icd_dispatch *table)
{
    (void)table;
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clCreateCommandBufferKHR, create);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clRetainCommandBufferKHR, retain);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clReleaseCommandBufferKHR, release);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clFinalizeCommandBufferKHR, finalize);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clEnqueueCommandBufferKHR, enqueue_buffer);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clGetCommandBufferInfoKHR, get_info);
}
