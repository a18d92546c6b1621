/* Shared virtual memory. Kernels run in the application's address space, so any pointer will do,
 * and mapping and migrating only take their place in the queue. */
#include "icd/api.h"
#include "icd/memory.h"
#include "icd/pointers.h"
#include "runtime/base/hooks.h"
#include "runtime/exec/empty.h"

#include <inttypes.h>

static cl_int check_allocation(cl_context context, cl_svm_mem_flags flags, size_t size,
                               cl_uint alignment)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS || (status = weft_check_svm(context)))
        return status;
    const struct weft_limits *limits = context->limits;
    cl_svm_mem_flags allowed = WEFT_KERNEL_ACCESS;
    if (limits->svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER)
        allowed |= CL_MEM_SVM_FINE_GRAIN_BUFFER;
    if (limits->svm & CL_DEVICE_SVM_ATOMICS && flags & CL_MEM_SVM_FINE_GRAIN_BUFFER)
        allowed |= CL_MEM_SVM_ATOMICS;
    if (flags & ~allowed)
        return weft_error(context, CL_INVALID_VALUE,
                          "flags %#" PRIx64 " have bits beyond %#" PRIx64, flags, allowed);
    if ((status = weft_check_allocation_size(context, size)) ||
        (status = weft_check_alignment(context, alignment)))
        return status;
    return weft_check_memory_flags(context, flags & WEFT_KERNEL_ACCESS);
}

static void *svm_alloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    if (check_allocation(context, flags, size, alignment) != CL_SUCCESS)
        return NULL;
    struct weft_allocation wanted = {.size = size, .flags = flags};
    void *pointer = weft_allocate(&context->allocations, &wanted, alignment);
    if (!pointer)
        weft_allocation_failure(context, size);
    return pointer;
}

static void svm_free(cl_context context, void *pointer)
{
    if (weft_check_handle(context, WEFT_CONTEXT) == CL_SUCCESS && pointer &&
        !weft_deallocate(&context->allocations, pointer))
        weft_explain(context, CL_INVALID_VALUE, "%p is not from clSVMAlloc, so it is not freed",
                     pointer);
}

static cl_int check_svm_enqueue(const struct weft_enqueue *enqueue)
{
    cl_int status = weft_check_enqueue(enqueue);
    return status == CL_SUCCESS ? weft_check_svm(enqueue->queue->context) : status;
}

typedef void(CL_CALLBACK *free_callback)(cl_command_queue, cl_uint, void *[], void *);

struct free_command {
    struct weft_command command;
    free_callback callback;
    void *user_data;
    cl_uint count;
    void *pointers[];
};

static cl_int run_free(struct weft_command *command)
{
    struct free_command *frees = (struct free_command *)command;
    if (frees->callback)
        frees->callback(command->event.queue, frees->count, frees->pointers, frees->user_data);
    else
        for (cl_uint i = 0; i < frees->count; i++)
            svm_free(command->event.context, frees->pointers[i]);
    return CL_SUCCESS;
}

static cl_int enqueue_free(cl_command_queue queue, cl_uint count, void *pointers[],
                           free_callback callback, void *user_data, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    static const struct weft_command_kind kind = {run_free, NULL};
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    cl_int status = check_svm_enqueue(&enqueue);
    if (status != CL_SUCCESS)
        return status;
    if (!count != !pointers)
        return weft_error(queue->context, CL_INVALID_VALUE,
                          "svm_pointers must be null exactly if num_svm_pointers is 0");
    struct free_command *frees = weft_command_new(queue, CL_COMMAND_SVM_FREE, &kind,
                                                  sizeof *frees + count * sizeof *pointers);
    if (!frees)
        return weft_out_of_memory(queue->context);
    frees->callback = callback;
    frees->user_data = user_data;
    frees->count = count;
    for (cl_uint i = 0; i < count; i++)
        frees->pointers[i] = pointers[i];
    return weft_command_submit(&frees->command, &enqueue);
}

static cl_int enqueue_memcpy(cl_command_queue queue, cl_bool blocking, void *destination,
                             const void *source, size_t size, cl_uint wait_count,
                             const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, blocking};
    return weft_enqueue_pointer_copy(&enqueue, CL_COMMAND_SVM_MEMCPY, destination, source, size);
}

static cl_int enqueue_fill(cl_command_queue queue, void *pointer, const void *pattern,
                           size_t pattern_size, size_t size, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    return weft_enqueue_pointer_fill(&enqueue, CL_COMMAND_SVM_MEMFILL, pointer, pattern,
                                     pattern_size, size);
}

static cl_int enqueue_map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags,
                          void *pointer, size_t size, cl_uint wait_count, const cl_event *wait_list,
                          cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, blocking};
    cl_int status = check_svm_enqueue(&enqueue);
    if (status != CL_SUCCESS || (status = weft_check_map_flags(queue->context, flags)) ||
        (status = weft_check_pointer(queue->context, "svm_ptr", pointer, size)))
        return status;
    if (size == 0)
        return weft_error(queue->context, CL_INVALID_VALUE, "size is 0");
    struct weft_command *map = weft_empty_command(queue, CL_COMMAND_SVM_MAP, NULL);
    if (weft_hooks)
        map = weft_hooks->map(map, WEFT_SPAN(pointer, NULL), WEFT_ROW(size), flags, pointer);
    return weft_submit_new(map, &enqueue);
}

static cl_int enqueue_unmap(cl_command_queue queue, void *pointer, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    cl_int status = check_svm_enqueue(&enqueue);
    if (status != CL_SUCCESS ||
        (status = weft_check_pointer(queue->context, "svm_ptr", pointer, 0)))
        return status;
    struct weft_command *unmap = weft_empty_command(queue, CL_COMMAND_SVM_UNMAP, NULL);
    return weft_submit_new(weft_hooks ? weft_hooks->unmap(unmap, NULL, pointer) : unmap, &enqueue);
}

static cl_int enqueue_migrate(cl_command_queue queue, cl_uint count, const void **pointers,
                              const size_t *sizes, cl_mem_migration_flags flags, cl_uint wait_count,
                              const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    cl_int status = check_svm_enqueue(&enqueue);
    if (status != CL_SUCCESS || (status = weft_check_migration_flags(queue->context, flags)))
        return status;
    if (!count || !pointers)
        return weft_error(queue->context, CL_INVALID_VALUE, "svm_pointers is empty");
    for (cl_uint i = 0; i < count; i++)
        if ((status = weft_check_pointer(queue->context, "one of svm_pointers", pointers[i],
                                         sizes ? sizes[i] : 0)))
            return status;
    return weft_submit_new(weft_empty_command(queue, CL_COMMAND_SVM_MIGRATE_MEM, NULL), &enqueue);
}

void weft_add_svm_api(cl_icd_dispatch *table)
{
    table->clSVMAlloc = svm_alloc;
    table->clSVMFree = svm_free;
    table->clEnqueueSVMFree = enqueue_free;
    table->clEnqueueSVMMemcpy = enqueue_memcpy;
    table->clEnqueueSVMMemFill = enqueue_fill;
    table->clEnqueueSVMMap = enqueue_map;
    table->clEnqueueSVMUnmap = enqueue_unmap;
    table->clEnqueueSVMMigrateMem = enqueue_migrate;
}
