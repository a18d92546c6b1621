#include "icd/pointers.h"

#include "icd/commands.h"
#include "icd/memory.h"

cl_int weft_check_svm(cl_context context)
{
    if (!context->limits->svm)
        return weft_error(context, CL_INVALID_OPERATION, "the device has no shared virtual memory");
    return CL_SUCCESS;
}

cl_int weft_check_pointer(cl_context context, const char *name, const char *pointer, size_t size)
{
    if (!pointer)
        return weft_error(context, CL_INVALID_VALUE, "%s is null", name);
    struct weft_allocation allocation;
    if (weft_allocation_find(&context->allocations, pointer, &allocation) &&
        size > (size_t)(allocation.start + allocation.size - pointer))
        return weft_error(context, CL_INVALID_VALUE,
                          "size is %zu, but the allocation ends %td bytes after %s", size,
                          allocation.start + allocation.size - pointer, name);
    return CL_SUCCESS;
}

cl_int weft_make_pointer_copy(cl_command_queue queue, cl_command_type type, void *destination,
                              const void *source, size_t size, struct weft_command **made)
{
    cl_int status = type == CL_COMMAND_SVM_MEMCPY ? weft_check_svm(queue->context) : CL_SUCCESS;
    if (status != CL_SUCCESS ||
        (status = weft_check_pointer(queue->context, "dst_ptr", destination, size)) ||
        (status = weft_check_pointer(queue->context, "src_ptr", source, size)))
        return status;
    return weft_make_copy(queue, type, WEFT_SPAN(destination, NULL), WEFT_SPAN(source, NULL),
                          WEFT_ROW(size), made);
}

cl_int weft_make_pointer_fill(cl_command_queue queue, cl_command_type type, void *destination,
                              const void *pattern, size_t pattern_size, size_t size,
                              struct weft_command **made)
{
    cl_int status = type == CL_COMMAND_SVM_MEMFILL ? weft_check_svm(queue->context) : CL_SUCCESS;
    if (status != CL_SUCCESS ||
        (status = weft_check_pointer(queue->context, "the pointer", destination, size)) ||
        (status = weft_check_pattern(queue->context, pattern, pattern_size, (uintptr_t)destination,
                                     size)))
        return status;
    return weft_made(queue,
                     weft_fill_command(queue, type, WEFT_SPAN(destination, NULL), pattern,
                                       pattern_size, WEFT_ROW(size)),
                     made);
}

cl_int weft_enqueue_pointer_copy(const struct weft_enqueue *enqueue, cl_command_type type,
                                 void *destination, const void *source, size_t size)
{
    struct weft_command *command;
    cl_int status = weft_check_enqueue(enqueue);
    if (status == CL_SUCCESS)
        status = weft_make_pointer_copy(enqueue->queue, type, destination, source, size, &command);
    return status == CL_SUCCESS ? weft_command_submit(command, enqueue) : status;
}

cl_int weft_enqueue_pointer_fill(const struct weft_enqueue *enqueue, cl_command_type type,
                                 void *destination, const void *pattern, size_t pattern_size,
                                 size_t size)
{
    struct weft_command *command;
    cl_int status = weft_check_enqueue(enqueue);
    if (status == CL_SUCCESS)
        status = weft_make_pointer_fill(enqueue->queue, type, destination, pattern, pattern_size,
                                        size, &command);
    return status == CL_SUCCESS ? weft_command_submit(command, enqueue) : status;
}
