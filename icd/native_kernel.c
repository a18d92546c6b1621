/* Functions of the application, run as commands. */
#include "icd/api.h"
#include "icd/memory.h"
#include "runtime/base/hooks.h"
#include "runtime/memory/zeroing.h"

#include <stdalign.h>
#include <string.h>

struct native_kernel {
    struct weft_command command;
    void(CL_CALLBACK *function)(void *);
    void *arguments; /* after the buffers, or null */
    cl_uint buffer_count;
    cl_mem buffers[]; /* any may be null */
};

static cl_int run_native(struct weft_command *command)
{
    const struct native_kernel *native = (struct native_kernel *)command;
    for (cl_uint i = 0; i < native->buffer_count; i++)
        weft_memory_prepare(native->buffers[i]);
    for (cl_uint i = 0; weft_hooks && i < native->buffer_count; i++)
        if (native->buffers[i])
            weft_hooks->uses(native->buffers[i], false);
    native->function(native->arguments);
    for (cl_uint i = 0; weft_hooks && i < native->buffer_count; i++)
        if (native->buffers[i])
            weft_hooks->initialised(native->buffers[i]->data, native->buffers[i]->size);
    return CL_SUCCESS;
}

static void release_native(struct weft_command *command)
{
    const struct native_kernel *native = (struct native_kernel *)command;
    for (cl_uint i = 0; i < native->buffer_count; i++)
        weft_unref(native->buffers[i]);
}

static cl_int check_arguments(cl_command_queue queue, const void *arguments, size_t size,
                              cl_uint buffer_count, const cl_mem *buffers, const void **places)
{
    cl_context context = queue->context;
    if (!arguments != !size || (!arguments && buffer_count))
        return weft_error(context, CL_INVALID_VALUE,
                          "args is %s, but cb_args is %zu and num_mem_objects %u",
                          arguments ? "given" : "null", size, buffer_count);
    if (!buffers != !buffer_count || !places != !buffer_count)
        return weft_error(context, CL_INVALID_VALUE,
                          "mem_list and args_mem_loc must be null exactly if num_mem_objects is 0");
    for (cl_uint i = 0; i < buffer_count; i++) {
        cl_int status =
            buffers[i] ? weft_check_buffer(queue, buffers[i], "one of mem_list") : CL_SUCCESS;
        if (status != CL_SUCCESS)
            return status;
        if (size < sizeof(void *) ||
            (uintptr_t)places[i] - (uintptr_t)arguments > size - sizeof(void *))
            return weft_error(context, CL_INVALID_VALUE, "args_mem_loc[%u] points outside args", i);
    }
    return CL_SUCCESS;
}

static cl_int enqueue_native_kernel(cl_command_queue queue, void(CL_CALLBACK *function)(void *),
                                    void *arguments, size_t size, cl_uint buffer_count,
                                    const cl_mem *buffers, const void **places, cl_uint wait_count,
                                    const cl_event *wait_list, cl_event *event)
{
    static const struct weft_command_kind kind = {run_native, release_native};
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    cl_int status = weft_check_enqueue(&enqueue);
    if (status != CL_SUCCESS ||
        (status = check_arguments(queue, arguments, size, buffer_count, buffers, places)))
        return status;
    if (weft_lacks(WEFT_LACKS_NATIVE_KERNELS))
        return weft_error(queue->context, CL_INVALID_OPERATION,
                          "the device runs no native kernels");
    if (!function)
        return weft_error(queue->context, CL_INVALID_VALUE, "user_func is null");

    size_t header = sizeof(struct native_kernel) + buffer_count * sizeof *buffers;
    header += -header % alignof(max_align_t);
    struct native_kernel *native =
        size < SIZE_MAX - header
            ? weft_command_new(queue, CL_COMMAND_NATIVE_KERNEL, &kind, header + size)
            : NULL;
    if (!native)
        return weft_out_of_memory(queue->context);
    native->function = function;
    native->arguments = arguments ? memcpy((char *)native + header, arguments, size) : NULL;
    native->buffer_count = buffer_count;
    for (cl_uint i = 0; i < buffer_count; i++) {
        native->buffers[i] = weft_ref(buffers[i]);
        char *place = (char *)native + header + ((uintptr_t)places[i] - (uintptr_t)arguments);
        char *data = buffers[i] ? buffers[i]->data : NULL;
        memcpy(place, (const void *)&data, sizeof data);
    }
    return weft_command_submit(&native->command, &enqueue);
}

void weft_add_native_kernel_api(cl_icd_dispatch *table)
{
    table->clEnqueueNativeKernel = enqueue_native_kernel;
}
