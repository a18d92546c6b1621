/* cl_intel_unified_shared_memory. Its three kinds of memory differ only in what queries say. */
#include "icd/api.h"
#include "icd/info.h"
#include "icd/memory.h"
#include "icd/pointers.h"
#include "icd/properties.h"
#include "runtime/exec/empty.h"
#include "runtime/queue/wait.h"

#include <inttypes.h>

static cl_int check_flags(cl_context context, const struct weft_allocation *wanted)
{
    const cl_bitfield placements =
        CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
    cl_bitfield allowed = CL_MEM_ALLOC_WRITE_COMBINED_INTEL |
                          (wanted->unified_type == CL_MEM_TYPE_SHARED_INTEL ? placements : 0);
    if (wanted->flags & ~allowed || (wanted->flags & placements) == placements)
        return weft_error(context, CL_INVALID_PROPERTY,
                          "allocation flags %#" PRIx64 " do not suit this kind of memory",
                          wanted->flags);
    return CL_SUCCESS;
}

static cl_int plan_allocation(cl_context context, const cl_properties *properties,
                              cl_uint alignment, struct weft_allocation *wanted)
{
    static const cl_properties known[] = {CL_MEM_ALLOC_FLAGS_INTEL, 0};
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS ||
        (status = weft_check_properties(context, properties, known, CL_INVALID_PROPERTY)))
        return status;
    if ((wanted->device || wanted->unified_type == CL_MEM_TYPE_DEVICE_INTEL) &&
        !weft_context_has_device(context, wanted->device))
        return weft_error(context, CL_INVALID_DEVICE, "%p is not one of the context's devices",
                          (void *)wanted->device);
    wanted->flags = weft_property(properties, CL_MEM_ALLOC_FLAGS_INTEL, 0);
    if ((status = check_flags(context, wanted)) ||
        (status = weft_check_allocation_size(context, wanted->size)))
        return status;
    return weft_check_alignment(context, alignment);
}

static void *allocate(cl_context context, const cl_properties *properties, cl_uint alignment,
                      struct weft_allocation wanted, cl_int *errcode_ret)
{
    cl_int status = plan_allocation(context, properties, alignment, &wanted);
    if (status != CL_SUCCESS)
        return weft_created(NULL, status, errcode_ret);
    void *pointer = weft_allocate(&context->allocations, &wanted, alignment);
    return weft_created(pointer, pointer ? CL_SUCCESS : weft_out_of_memory(context), errcode_ret);
}

static void *allocate_host(cl_context context, const cl_properties *properties, size_t size,
                           cl_uint alignment, cl_int *errcode_ret)
{
    struct weft_allocation wanted = {.size = size, .unified_type = CL_MEM_TYPE_HOST_INTEL};
    return allocate(context, properties, alignment, wanted, errcode_ret);
}

static void *allocate_device(cl_context context, cl_device_id device,
                             const cl_properties *properties, size_t size, cl_uint alignment,
                             cl_int *errcode_ret)
{
    struct weft_allocation wanted = {
        .size = size, .unified_type = CL_MEM_TYPE_DEVICE_INTEL, .device = device};
    return allocate(context, properties, alignment, wanted, errcode_ret);
}

static void *allocate_shared(cl_context context, cl_device_id device,
                             const cl_properties *properties, size_t size, cl_uint alignment,
                             cl_int *errcode_ret)
{
    struct weft_allocation wanted = {
        .size = size, .unified_type = CL_MEM_TYPE_SHARED_INTEL, .device = device};
    return allocate(context, properties, alignment, wanted, errcode_ret);
}

/* Of unknown type, with nothing else set, if `pointer` is not in unified shared memory. */
static struct weft_allocation look_up(cl_context context, const void *pointer)
{
    struct weft_allocation found;
    if (weft_allocation_find(&context->allocations, pointer, &found) && found.unified_type)
        return found;
    return (struct weft_allocation){.unified_type = CL_MEM_TYPE_UNKNOWN_INTEL};
}

static cl_int deallocate(cl_context context, void *pointer, bool blocking)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS || !pointer)
        return status;
    if (look_up(context, pointer).start != pointer) {
        if (weft_hooks)
            weft_hooks->freeing(pointer);
        return weft_error(context, CL_INVALID_VALUE, "%p is not the start of unified shared memory",
                          pointer);
    }
    /* Any kernel may reach it through a pointer stored elsewhere. */
    if (blocking && !weft_context_finish(context))
        return weft_out_of_memory(context);
    weft_deallocate(&context->allocations, pointer);
    return CL_SUCCESS;
}

static cl_int free_now(cl_context context, void *pointer)
{
    return deallocate(context, pointer, false);
}

static cl_int free_when_unused(cl_context context, void *pointer)
{
    return deallocate(context, pointer, true);
}

static cl_int get_info(cl_context context, const void *pointer, cl_mem_info_intel name,
                       size_t capacity, void *value, size_t *size_ret)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS)
        return status;
    const struct weft_info *out = &(struct weft_info){context, capacity, value, size_ret};
    struct weft_allocation allocation = look_up(context, pointer);
    switch (name) {
    case CL_MEM_ALLOC_TYPE_INTEL: return weft_info_uint(out, allocation.unified_type);
    case CL_MEM_ALLOC_BASE_PTR_INTEL: return weft_info_handle(out, allocation.start);
    case CL_MEM_ALLOC_SIZE_INTEL: return weft_info_size(out, allocation.size);
    case CL_MEM_ALLOC_DEVICE_INTEL: return weft_info_handle(out, allocation.device);
    case CL_MEM_ALLOC_FLAGS_INTEL: return weft_info_ulong(out, allocation.flags);
    default: return weft_info_unknown(out, name);
    }
}

static cl_int enqueue_fill(cl_command_queue queue, void *pointer, const void *pattern,
                           size_t pattern_size, size_t size, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    return weft_enqueue_pointer_fill(&enqueue, CL_COMMAND_MEMFILL_INTEL, pointer, pattern,
                                     pattern_size, size);
}

static cl_int enqueue_memset(cl_command_queue queue, void *pointer, cl_int value, size_t size,
                             cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    cl_uchar byte = (cl_uchar)value;
    return enqueue_fill(queue, pointer, &byte, sizeof byte, size, wait_count, wait_list, event);
}

static cl_int enqueue_memcpy(cl_command_queue queue, cl_bool blocking, void *destination,
                             const void *source, size_t size, cl_uint wait_count,
                             const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, blocking};
    return weft_enqueue_pointer_copy(&enqueue, CL_COMMAND_MEMCPY_INTEL, destination, source, size);
}

static cl_int enqueue_migrate(cl_command_queue queue, const void *pointer, size_t size,
                              cl_mem_migration_flags flags, cl_uint wait_count,
                              const cl_event *wait_list, cl_event *event)
{
    (void)pointer, (void)size;
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    cl_int status = weft_check_enqueue(&enqueue);
    if (status != CL_SUCCESS || (status = weft_check_migration_flags(queue->context, flags)))
        return status;
    return weft_submit_new(weft_empty_command(queue, CL_COMMAND_MIGRATEMEM_INTEL, NULL), &enqueue);
}

static cl_int enqueue_advice(cl_command_queue queue, const void *pointer, size_t size,
                             cl_mem_advice_intel advice, cl_uint wait_count,
                             const cl_event *wait_list, cl_event *event)
{
    (void)pointer, (void)size;
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    cl_int status = weft_check_enqueue(&enqueue);
    if (status != CL_SUCCESS)
        return status;
    if (advice)
        return weft_error(queue->context, CL_INVALID_VALUE,
                          "advice is %#x, but the device takes only 0", advice);
    return weft_submit_new(weft_empty_command(queue, CL_COMMAND_MEMADVISE_INTEL, NULL), &enqueue);
}

void weft_add_usm_api(cl_icd_dispatch *table)
{
    (void)table;
    WEFT_ADD_EXTENSION(cl_intel_unified_shared_memory, clHostMemAllocINTEL, allocate_host);
    WEFT_ADD_EXTENSION(cl_intel_unified_shared_memory, clDeviceMemAllocINTEL, allocate_device);
    WEFT_ADD_EXTENSION(cl_intel_unified_shared_memory, clSharedMemAllocINTEL, allocate_shared);
    WEFT_ADD_EXTENSION(cl_intel_unified_shared_memory, clMemFreeINTEL, free_now);
    WEFT_ADD_EXTENSION(cl_intel_unified_shared_memory, clMemBlockingFreeINTEL, free_when_unused);
    WEFT_ADD_EXTENSION(cl_intel_unified_shared_memory, clGetMemAllocInfoINTEL, get_info);
    WEFT_ADD_EXTENSION(cl_intel_unified_shared_memory, clEnqueueMemFillINTEL, enqueue_fill);
    WEFT_ADD_EXTENSION(cl_intel_unified_shared_memory, clEnqueueMemsetINTEL, enqueue_memset);
    WEFT_ADD_EXTENSION(cl_intel_unified_shared_memory, clEnqueueMemcpyINTEL, enqueue_memcpy);
    WEFT_ADD_EXTENSION(cl_intel_unified_shared_memory, clEnqueueMigrateMemINTEL, enqueue_migrate);
    WEFT_ADD_EXTENSION(cl_intel_unified_shared_memory, clEnqueueMemAdviseINTEL, enqueue_advice);
}
