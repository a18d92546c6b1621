/* cl_khr_semaphore, and cl_khr_external_semaphore with opaque file descriptors. */
#include "runtime/interop/semaphore.h"
#include "icd/properties.h"

#include "icd/api.h"
#include "icd/check.h"
#include "icd/info.h"
#include "runtime/os/counter.h"

#include <inttypes.h>

static cl_int find_device(cl_context context, const cl_properties *properties, cl_device_id *device)
{
    const cl_properties *listed =
        weft_find_property(properties, CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR);
    *device = listed ? (cl_device_id)listed[0] : context->devices[0];
    if (!listed && context->device_count > 1)
        return weft_error(context, CL_INVALID_PROPERTY,
                          "a context of several devices needs CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR");
    if (!weft_context_has_device(context, *device) || (listed && listed[1]))
        return weft_error(context, CL_INVALID_DEVICE,
                          "CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR must name one of the context's "
                          "devices, and no other");
    return CL_SUCCESS;
}

static bool is_exportable(const cl_properties *properties)
{
    return weft_property(properties, CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, 0);
}

static cl_int check_handles(cl_context context, const cl_properties *properties)
{
    const cl_properties *file = weft_find_property(properties, CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR);
    const cl_properties *types =
        weft_find_property(properties, CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR);
    if (file && types)
        return weft_error(context, CL_INVALID_OPERATION,
                          "an imported semaphore cannot be exported");
    bool exports = types && types[0];
    if (exports && types[1])
        return weft_error(context, CL_INVALID_VALUE, "a semaphore can have one type of handle");
    if ((file || exports) && !weft_has_feature(WEFT_cl_khr_external_semaphore_opaque_fd))
        return weft_error(context, CL_INVALID_PROPERTY,
                          "the device lacks cl_khr_external_semaphore_opaque_fd");
    if (exports && types[0] != CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR)
        return weft_error(context, CL_INVALID_PROPERTY,
                          "only CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR can be exported");
    if (file && !weft_is_counter((int)*file))
        return weft_error(context, CL_INVALID_PROPERTY,
                          "file descriptor %d is not a semaphore that this driver exported",
                          (int)*file);
    return CL_SUCCESS;
}

static cl_int check_creation(cl_context context, const cl_properties *properties,
                             cl_device_id *device)
{
    static const cl_properties known[] = {
        CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR,
        CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR, 0};
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS ||
        (status = weft_check_properties(context, properties, known, CL_INVALID_PROPERTY)))
        return status;
    const cl_properties *type = weft_find_property(properties, CL_SEMAPHORE_TYPE_KHR);
    if (!type)
        return weft_error(context, CL_INVALID_VALUE, "sema_props must have CL_SEMAPHORE_TYPE_KHR");
    if (*type != CL_SEMAPHORE_TYPE_BINARY_KHR)
        return weft_error(context, CL_INVALID_PROPERTY,
                          "the type is %#" PRIx64 ", but must be CL_SEMAPHORE_TYPE_BINARY_KHR",
                          *type);
    if ((status = find_device(context, properties, device)))
        return status;
    return check_handles(context, properties);
}

static cl_int no_more_files(cl_context context)
{
    return weft_error(context, CL_OUT_OF_RESOURCES, "the system allows no more open files");
}

static cl_semaphore_khr create(cl_context context, const cl_properties *properties,
                               cl_int *errcode_ret)
{
    cl_device_id device = NULL;
    cl_int status = check_creation(context, properties, &device);
    if (status != CL_SUCCESS)
        return weft_created(NULL, status, errcode_ret);
    cl_semaphore_khr semaphore = weft_semaphore_new(
        context, device,
        (int)weft_property(properties, CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR, WEFT_NO_FILE));
    if (!semaphore)
        return weft_created(NULL, weft_out_of_memory(context), errcode_ret);
    if (is_exportable(properties) && (semaphore->counter = weft_counter_new()) == WEFT_NO_FILE) {
        weft_release(semaphore);
        return weft_created(NULL, no_more_files(context), errcode_ret);
    }
    semaphore->property_count = weft_copy_properties(semaphore->properties, properties);
    return weft_created(semaphore, CL_SUCCESS, errcode_ret);
}

static cl_int retain(cl_semaphore_khr semaphore)
{
    return weft_retain_checked(semaphore, WEFT_SEMAPHORE);
}

static cl_int release(cl_semaphore_khr semaphore)
{
    return weft_release_checked(semaphore, WEFT_SEMAPHORE);
}

static cl_int check_operation(const cl_semaphore_khr *semaphores, cl_uint count,
                              const struct weft_enqueue *enqueue)
{
    cl_int status = weft_check_enqueue(enqueue);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = enqueue->queue->context;
    if (!count || !semaphores)
        return weft_error(context, CL_INVALID_VALUE, "sema_objects is empty");
    for (cl_uint i = 0; i < count; i++) {
        if (!weft_object_is(semaphores[i], WEFT_SEMAPHORE))
            return weft_bad_handle(context, semaphores[i], WEFT_SEMAPHORE);
        if (semaphores[i]->context != context)
            return weft_error(context, CL_INVALID_CONTEXT,
                              "sema_objects[%u] and the queue have different contexts", i);
        if (semaphores[i]->device != enqueue->queue->device)
            return weft_error(context, CL_INVALID_COMMAND_QUEUE,
                              "sema_objects[%u] and the queue have different devices", i);
    }
    for (cl_uint i = 0; i < enqueue->wait_count; i++)
        if (weft_event_status(enqueue->wait_list[i]) < 0)
            return weft_error(context, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                              "event_wait_list[%u] has failed", i);
    return CL_SUCCESS;
}

/* Binary semaphores have no use for payloads. */
#define OPERATION(name, function)                                                                 \
    static cl_int name(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *semaphores, \
                       const cl_semaphore_payload_khr *payloads, cl_uint wait_count,              \
                       const cl_event *wait_list, cl_event *event)                                \
    {                                                                                             \
        (void)payloads;                                                                           \
        struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};               \
        cl_int status = check_operation(semaphores, count, &enqueue);                             \
        return status == CL_SUCCESS ? function(semaphores, count, &enqueue) : status;             \
    }

OPERATION(enqueue_signal, weft_enqueue_signal)
OPERATION(enqueue_wait, weft_enqueue_wait)

static cl_int get_info(cl_semaphore_khr semaphore, cl_semaphore_info_khr name, size_t capacity,
                       void *value, size_t *size_ret)
{
    static const cl_uint handle_type = CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR;
    cl_int status = weft_check_handle(semaphore, WEFT_SEMAPHORE);
    if (status != CL_SUCCESS)
        return status;
    const struct weft_info *out =
        &(struct weft_info){semaphore->context, capacity, value, size_ret};
    switch (name) {
    case CL_SEMAPHORE_CONTEXT_KHR: return weft_info_handle(out, semaphore->context);
    case CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR: return weft_info_handle(out, semaphore->device);
    case CL_SEMAPHORE_REFERENCE_COUNT_KHR:
        return weft_info_uint(out, weft_reference_count(semaphore));
    case CL_SEMAPHORE_PROPERTIES_KHR:
        return weft_info_array(out, semaphore->properties, semaphore->property_count);
    case CL_SEMAPHORE_TYPE_KHR: return weft_info_uint(out, CL_SEMAPHORE_TYPE_BINARY_KHR);
    case CL_SEMAPHORE_PAYLOAD_KHR:
        return weft_info_ulong(out, weft_semaphore_is_signalled(semaphore));
    case CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR:
        return weft_info_array(out, &handle_type, is_exportable(semaphore->properties));
    case CL_SEMAPHORE_EXPORTABLE_KHR:
        return weft_info_bool(out, is_exportable(semaphore->properties));
    default: return weft_info_unknown(out, name);
    }
}

static cl_int get_handle(cl_semaphore_khr semaphore, cl_device_id device,
                         cl_external_semaphore_handle_type_khr type, size_t capacity, void *value,
                         size_t *size_ret)
{
    cl_int status = weft_check_handle(semaphore, WEFT_SEMAPHORE);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = semaphore->context;
    if (device != semaphore->device)
        return weft_error(context, CL_INVALID_DEVICE, "%p is not the semaphore's device",
                          (void *)device);
    if (type != CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR || !is_exportable(semaphore->properties))
        return weft_error(context, CL_INVALID_VALUE,
                          "the semaphore was not made to export handles of type %#x", type);
    const struct weft_info *out = &(struct weft_info){context, capacity, value, size_ret};
    if ((status = weft_info_reserve(out, sizeof(int))) || !value)
        return status;
    weft_file file = weft_counter_duplicate(semaphore->counter);
    return file == WEFT_NO_FILE ? no_more_files(context) : weft_info_int(out, (int)file);
}

void weft_add_semaphore_api(cl_icd_dispatch *table)
{
    (void)table;
    WEFT_ADD_EXTENSION(cl_khr_semaphore, clCreateSemaphoreWithPropertiesKHR, create);
    WEFT_ADD_EXTENSION(cl_khr_semaphore, clRetainSemaphoreKHR, retain);
    WEFT_ADD_EXTENSION(cl_khr_semaphore, clReleaseSemaphoreKHR, release);
    WEFT_ADD_EXTENSION(cl_khr_semaphore, clEnqueueSignalSemaphoresKHR, enqueue_signal);
    WEFT_ADD_EXTENSION(cl_khr_semaphore, clEnqueueWaitSemaphoresKHR, enqueue_wait);
    WEFT_ADD_EXTENSION(cl_khr_semaphore, clGetSemaphoreInfoKHR, get_info);
    WEFT_ADD_EXTENSION(cl_khr_external_semaphore, clGetSemaphoreHandleForTypeKHR, get_handle);
}
