/* Command queues, on the host and on the device. */
#include "icd/api.h"
#include "icd/check.h"
#include "icd/info.h"
#include "icd/properties.h"
#include "runtime/jit/compiler.h"
#include "runtime/queue/device_queue.h"
#include "runtime/queue/wait.h"

#include <inttypes.h>

static cl_int check_device(cl_context context, cl_device_id device)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status == CL_SUCCESS && !weft_context_has_device(context, device))
        return weft_error(context, CL_INVALID_DEVICE, "%p is not one of the context's devices",
                          (void *)device);
    return status;
}

static cl_int check_modes(cl_context context, cl_command_queue_properties modes)
{
    if (modes & ~(cl_bitfield)WEFT_QUEUE_MODES)
        return weft_error(context, CL_INVALID_VALUE,
                          "queue properties %#" PRIx64
                          " may ask only for profiling and out-of-order execution",
                          modes);
    return CL_SUCCESS;
}

static cl_int check_on_device(cl_context context, cl_bitfield modes, cl_ulong size)
{
    if (!(modes & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        return weft_error(context, CL_INVALID_VALUE, "an on-device queue must be out of order");
    cl_int status = check_modes(
        context, modes & ~(cl_bitfield)(CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT));
    if (status != CL_SUCCESS)
        return status;
    if (!weft_has_feature(WEFT___opencl_c_device_enqueue))
        return weft_error(context, CL_INVALID_QUEUE_PROPERTIES,
                          "the device has no on-device queues");
    if (size > WEFT_MAX_DEVICE_QUEUE_BYTES)
        return weft_error(context, CL_INVALID_VALUE,
                          "CL_QUEUE_SIZE is %" PRIu64 ", but the device allows %u", size,
                          WEFT_MAX_DEVICE_QUEUE_BYTES);
    return CL_SUCCESS;
}

/* The two hints have the same three values. */
static cl_int check_hint(cl_context context, const cl_queue_properties *properties,
                         cl_properties name, enum weft_feature_id extension)
{
    const cl_properties *hint = weft_find_property(properties, name);
    if (!hint)
        return CL_SUCCESS;
    if (!weft_has_feature(extension))
        return weft_error(context, CL_INVALID_VALUE, "the device lacks %s",
                          weft_features[extension].name);
    if (*hint != CL_QUEUE_PRIORITY_HIGH_KHR && *hint != CL_QUEUE_PRIORITY_MED_KHR &&
        *hint != CL_QUEUE_PRIORITY_LOW_KHR)
        return weft_error(context, CL_INVALID_VALUE,
                          "the hint %#" PRIx64 " of %s is not high, medium or low", *hint,
                          weft_features[extension].name);
    if (weft_property(properties, CL_QUEUE_PROPERTIES, 0) & CL_QUEUE_ON_DEVICE)
        return weft_error(context, CL_INVALID_QUEUE_PROPERTIES,
                          "an on-device queue takes no hints");
    return CL_SUCCESS;
}

static void take_hints(cl_command_queue queue)
{
    cl_properties priority = weft_property(queue->properties, CL_QUEUE_PRIORITY_KHR, 0);
    if (priority == CL_QUEUE_PRIORITY_HIGH_KHR)
        queue->priority = WEFT_HIGH_PRIORITY;
    if (priority == CL_QUEUE_PRIORITY_LOW_KHR)
        queue->priority = WEFT_LOW_PRIORITY;
    if (weft_property(queue->properties, CL_QUEUE_THROTTLE_KHR, 0) == CL_QUEUE_THROTTLE_LOW_KHR)
        queue->thread_count = (queue->thread_count + 1) / 2;
}

static cl_int check_queue_properties(cl_context context, const cl_queue_properties *properties)
{
    static const cl_properties known[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE, CL_QUEUE_PRIORITY_KHR,
                                          CL_QUEUE_THROTTLE_KHR, 0};
    cl_int status = weft_check_properties(context, properties, known, CL_INVALID_VALUE);
    if (status != CL_SUCCESS ||
        (status =
             check_hint(context, properties, CL_QUEUE_PRIORITY_KHR, WEFT_cl_khr_priority_hints)) ||
        (status =
             check_hint(context, properties, CL_QUEUE_THROTTLE_KHR, WEFT_cl_khr_throttle_hints)))
        return status;
    cl_bitfield modes = weft_property(properties, CL_QUEUE_PROPERTIES, 0);
    cl_ulong size = weft_property(properties, CL_QUEUE_SIZE, 0);
    if (modes & CL_QUEUE_ON_DEVICE)
        return check_on_device(context, modes, size);
    if (size)
        return weft_error(context, CL_INVALID_VALUE, "CL_QUEUE_SIZE is for on-device queues only");
    return check_modes(context, modes);
}

static cl_int check_order(cl_context context, cl_command_queue_properties modes)
{
    if (modes & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE && !(modes & CL_QUEUE_ON_DEVICE) &&
        weft_lacks(WEFT_LACKS_OUT_OF_ORDER))
        return weft_error(context, CL_INVALID_QUEUE_PROPERTIES,
                          "the device has no out-of-order queues");
    return CL_SUCCESS;
}

static cl_command_queue make_queue(cl_context context, cl_device_id device,
                                   cl_command_queue_properties modes, cl_int *errcode_ret)
{
    cl_int status = check_order(context, modes);
    if (status != CL_SUCCESS)
        return weft_created(NULL, status, errcode_ret);
    weft_compiler_anticipate();
    cl_command_queue queue = weft_queue_new(context, device, modes);
    return weft_created(queue, queue ? CL_SUCCESS : weft_out_of_memory(context), errcode_ret);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties modes, cl_int *errcode_ret)
{
    cl_int status = check_device(context, device);
    if (status != CL_SUCCESS || (status = check_modes(context, modes)))
        return weft_created(NULL, status, errcode_ret);
    return make_queue(context, device, modes, errcode_ret);
}

static cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                                     const cl_queue_properties *properties,
                                                     cl_int *errcode_ret)
{
    cl_int status = check_device(context, device);
    if (status != CL_SUCCESS || (status = check_queue_properties(context, properties)))
        return weft_created(NULL, status, errcode_ret);
    cl_command_queue_properties modes = weft_property(properties, CL_QUEUE_PROPERTIES, 0);
    cl_command_queue queue = make_queue(context, device, modes, errcode_ret);
    if (!queue)
        return NULL;
    queue->property_count = weft_copy_properties(queue->properties, properties);
    take_hints(queue);
    return modes & CL_QUEUE_ON_DEVICE_DEFAULT ? weft_offer_default_device_queue(queue) : queue;
}

static cl_int retain_queue(cl_command_queue queue)
{
    return weft_retain_checked(queue, WEFT_QUEUE);
}

static cl_int release_device_queue(cl_command_queue queue)
{
    weft_ref(queue);
    cl_int status = weft_release_checked(queue, WEFT_QUEUE);
    weft_device_queue_released(queue);
    weft_unref(queue);
    return status;
}

static cl_int release_queue(cl_command_queue queue)
{
    if (weft_object_is(queue, WEFT_QUEUE) && weft_queue_is_on_device(queue))
        return release_device_queue(queue);
    if (weft_object_is(queue, WEFT_QUEUE))
        weft_queue_flush(queue);
    return weft_release_checked(queue, WEFT_QUEUE);
}

static cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info name, size_t capacity,
                             void *value, size_t *size_ret)
{
    cl_int status = weft_check_handle(queue, WEFT_QUEUE);
    if (status != CL_SUCCESS)
        return status;
    const struct weft_info *out = &(struct weft_info){queue->context, capacity, value, size_ret};
    switch (name) {
    case CL_QUEUE_CONTEXT: return weft_info_handle(out, queue->context);
    case CL_QUEUE_DEVICE: return weft_info_handle(out, queue->device);
    case CL_QUEUE_REFERENCE_COUNT: return weft_info_uint(out, weft_reference_count(queue));
    case CL_QUEUE_PROPERTIES: return weft_info_ulong(out, queue->modes);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return weft_info_array(out, queue->properties, queue->property_count);
    case CL_QUEUE_DEVICE_DEFAULT:
        return weft_info_handle(out, weft_default_device_queue(queue->context, queue->device));
    case CL_QUEUE_SIZE:
        if (weft_queue_is_on_device(queue))
            return weft_info_uint(out, (cl_uint)weft_property(queue->properties, CL_QUEUE_SIZE,
                                                              WEFT_USUAL_DEVICE_QUEUE_BYTES));
        return weft_error(queue->context, CL_INVALID_COMMAND_QUEUE,
                          "only an on-device queue has a CL_QUEUE_SIZE");
    default: return weft_info_unknown(out, name);
    }
}

static cl_int set_queue_property(cl_command_queue queue, cl_command_queue_properties modes,
                                 cl_bool enable, cl_command_queue_properties *old_modes)
{
    cl_int status = weft_check_host_queue(queue);
    if (status != CL_SUCCESS || (status = check_modes(queue->context, modes)) ||
        (enable && (status = check_order(queue->context, modes))))
        return status;
    if (modes & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        weft_queue_finish(queue);
    cl_command_queue_properties old =
        enable ? atomic_fetch_or(&queue->modes, modes) : atomic_fetch_and(&queue->modes, ~modes);
    if (old_modes)
        *old_modes = old;
    return CL_SUCCESS;
}

static cl_int set_default_device_queue(cl_context context, cl_device_id device,
                                       cl_command_queue queue)
{
    cl_int status = check_device(context, device);
    if (status != CL_SUCCESS)
        return status;
    if (!weft_has_feature(WEFT___opencl_c_device_enqueue))
        return weft_error(context, CL_INVALID_OPERATION, "the device has no on-device queues");
    if (!weft_object_is(queue, WEFT_QUEUE) || !weft_queue_is_on_device(queue) ||
        queue->context != context || queue->device != device)
        return weft_error(context, CL_INVALID_COMMAND_QUEUE,
                          "%p is not an on-device queue of this context and device", (void *)queue);
    weft_set_default_device_queue(queue);
    return CL_SUCCESS;
}

static cl_int flush(cl_command_queue queue)
{
    cl_int status = weft_check_host_queue(queue);
    if (status == CL_SUCCESS)
        weft_queue_flush(queue);
    return status;
}

static cl_int finish(cl_command_queue queue)
{
    cl_int status = weft_check_host_queue(queue);
    if (status != CL_SUCCESS)
        return status;
    weft_queue_finish(queue);
    return weft_queue_take_failure(queue);
}

void weft_add_queue_api(cl_icd_dispatch *table)
{
    table->clCreateCommandQueue = create_queue;
    table->clCreateCommandQueueWithProperties = create_queue_with_properties;
    table->clRetainCommandQueue = retain_queue;
    table->clReleaseCommandQueue = release_queue;
    table->clGetCommandQueueInfo = get_queue_info;
    table->clSetCommandQueueProperty = set_queue_property;
    table->clSetDefaultDeviceCommandQueue = set_default_device_queue;
    table->clFlush = flush;
    table->clFinish = finish;
    WEFT_ADD_EXTENSION(cl_khr_create_command_queue, clCreateCommandQueueWithPropertiesKHR,
                       create_queue_with_properties);
}
