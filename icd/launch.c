/* Enqueueing kernels. */
#include "runtime/exec/launch.h"

#include "icd/api.h"
#include "icd/check.h"
#include "icd/kernel.h"
#include "icd/stand_in.h"
#include "runtime/exec/workspace.h"
#include "runtime/jit/variants.h"
#include "runtime/memory/memory.h"

#include <inttypes.h>

static cl_int check_arguments(cl_context context, cl_kernel kernel)
{
    const struct weft_kernel_description *description = kernel->description;
    for (size_t i = 0; i < description->argument_count; i++) {
        const struct weft_argument *argument = &kernel->arguments[i];
        if (argument->binding == WEFT_UNBOUND ||
            (argument->binding == WEFT_BOUND_MEMORY &&
             !weft_memory_is_live(argument->memory, argument->memory_serial)))
            return weft_error(context, CL_INVALID_KERNEL_ARGS,
                              "argument %zu (%.80s) of kernel '%.200s' %s", i,
                              description->arguments[i].name, weft_kernel_label(description),
                              argument->binding == WEFT_UNBOUND ? "has not been set"
                                                                : "is memory that was released");
    }
    return CL_SUCCESS;
}

cl_int weft_check_kernel_context(cl_context context, cl_kernel kernel)
{
    if (!weft_object_is(kernel, WEFT_KERNEL))
        return weft_bad_handle(context, kernel, WEFT_KERNEL);
    if (kernel->program->context != context)
        return weft_error(context, CL_INVALID_CONTEXT, "the kernel belongs to another context");
    return CL_SUCCESS;
}

cl_int weft_check_dimensions(cl_context context, cl_uint dimensions)
{
    if (dimensions < 1 || dimensions > 3)
        return weft_error(context, CL_INVALID_WORK_DIMENSION, "work_dim is %u, not 1, 2 or 3",
                          dimensions);
    return CL_SUCCESS;
}

static cl_int check_kernel(cl_command_queue queue, cl_kernel kernel, struct weft_jit_kernel **jit)
{
    cl_context context = queue->context;
    cl_int status = weft_check_kernel_context(context, kernel);
    if (status != CL_SUCCESS)
        return status;
    *jit = weft_kernel_jit(kernel, queue->device);
    if (!*jit)
        return weft_error(context, CL_INVALID_PROGRAM_EXECUTABLE,
                          "the kernel's program has not been built for the queue's device");
    return check_arguments(context, kernel);
}

static cl_int read_global_size(cl_context context, const struct weft_work_sizes *sizes,
                               struct weft_ndrange *range)
{
    cl_int status = weft_check_dimensions(context, sizes->dimensions);
    if (status != CL_SUCCESS)
        return status;
    *range = weft_single_item;
    range->dimensions = sizes->dimensions;
    size_t items = 1;
    bool overflows = false;
    bool is_empty = false;
    for (cl_uint axis = 0; axis < sizes->dimensions; axis++) {
        size_t size = range->global[axis] = sizes->global ? sizes->global[axis] : 0;
        size_t offset = range->offset[axis] = sizes->offset ? sizes->offset[axis] : 0;
        if (offset > SIZE_MAX - size)
            return weft_error(context, CL_INVALID_GLOBAL_OFFSET,
                              "offset %zu plus size %zu in dimension %u does not fit a size_t",
                              offset, size, axis);
        overflows |= __builtin_mul_overflow(items, size, &items);
        is_empty |= size == 0;
    }
    if (is_empty ? context->limits->version < CL_MAKE_VERSION(2, 1, 0) : overflows)
        return weft_error(context, CL_INVALID_GLOBAL_WORK_SIZE,
                          "a global size of %zu x %zu x %zu has %s work-items", range->global[0],
                          range->global[1], range->global[2], is_empty ? "no" : "too many");
    return CL_SUCCESS;
}

static cl_int check_group_limits(cl_context context, const struct weft_kernel_description *kernel,
                                 const size_t local[3])
{
    const uint32_t *required = kernel->required_local_size;
    if (required[0] &&
        (local[0] != required[0] || local[1] != required[1] || local[2] != required[2]))
        return weft_error(context, CL_INVALID_WORK_GROUP_SIZE,
                          "the local size is %zu x %zu x %zu, but kernel '%.200s' requires "
                          "%u x %u x %u",
                          local[0], local[1], local[2], weft_kernel_label(kernel), required[0],
                          required[1], required[2]);
    const size_t *most = context->limits->work_item_sizes;
    for (int axis = 0; axis < 3; axis++)
        if (local[axis] > most[axis])
            return weft_error(context, CL_INVALID_WORK_ITEM_SIZE,
                              "the local size in dimension %d is %zu, but the device allows %zu",
                              axis, local[axis], most[axis]);
    size_t items = local[0] * local[1] * local[2];
    size_t largest = weft_largest_group(kernel, context->limits);
    if (items == 0 || items > largest)
        return weft_error(context, CL_INVALID_WORK_GROUP_SIZE,
                          "the local size is %zu x %zu x %zu, but kernel '%.200s' allows 1 to %zu "
                          "work-items in a group",
                          local[0], local[1], local[2], weft_kernel_label(kernel), largest);
    return CL_SUCCESS;
}

static cl_int check_local_size(cl_context context, const struct weft_kernel_description *kernel,
                               const struct weft_ndrange *range)
{
    cl_int status = check_group_limits(context, kernel, range->local);
    if (status != CL_SUCCESS ||
        (context->limits->non_uniform_groups && !(kernel->flags & WEFT_KERNEL_UNIFORM_GROUPS)))
        return status;
    for (cl_uint axis = 0; axis < 3; axis++)
        if (range->local[axis] > 1 && range->global[axis] % range->local[axis])
            return weft_error(context, CL_INVALID_WORK_GROUP_SIZE,
                              "the local size %zu does not divide the global size %zu in dimension "
                              "%u, and kernel '%.200s' was built for uniform work-groups",
                              range->local[axis], range->global[axis], axis,
                              weft_kernel_label(kernel));
    return CL_SUCCESS;
}

static cl_int check_local_memory(cl_context context, cl_kernel kernel,
                                 const struct weft_kernel_description *built)
{
    uint64_t bytes = weft_kernel_local_bytes(kernel, built);
    if (bytes > context->limits->local_bytes)
        return weft_error(context, CL_OUT_OF_RESOURCES,
                          "kernel '%.200s' needs %" PRIu64
                          " bytes of local memory, but the device has %" PRIu64,
                          weft_kernel_label(built), bytes, context->limits->local_bytes);
    if (bytes && bytes + built->argument_count * WEFT_ALIGNMENT > WEFT_LOCAL_ARGUMENT_ROOM)
        return weft_error(context, CL_OUT_OF_RESOURCES,
                          "kernel '%.200s' has too many arguments to align its local memory",
                          weft_kernel_label(built));
    return CL_SUCCESS;
}

cl_int weft_make_launch(cl_command_queue queue, cl_command_type type, cl_kernel kernel,
                        const struct weft_work_sizes *sizes, struct weft_command **launch)
{
    cl_context context = queue->context;
    struct weft_jit_kernel *jit;
    struct weft_ndrange range;
    cl_int status = check_kernel(queue, kernel, &jit);
    if (status != CL_SUCCESS || (status = read_global_size(context, sizes, &range)) ||
        (context->limits->is_stand_in &&
         (status = weft_check_stand_in_launch(context, kernel, &range))))
        return status;
    if (sizes->local)
        for (cl_uint axis = 0; axis < range.dimensions; axis++)
            range.local[axis] = sizes->local[axis];
    else
        weft_choose_local_size(&range, jit->kernel, queue->device);
    if ((status = check_local_size(context, jit->kernel, &range)) ||
        (status = check_local_memory(context, kernel, jit->kernel)))
        return status;
    *launch = weft_launch_new(queue, type, kernel, jit, &range);
    return *launch ? CL_SUCCESS : weft_out_of_memory(context);
}

static cl_int enqueue_launch(const struct weft_enqueue *enqueue, cl_command_type type,
                             cl_kernel kernel, const struct weft_work_sizes *sizes)
{
    struct weft_command *launch;
    cl_int status = weft_check_enqueue(enqueue);
    if (status != CL_SUCCESS ||
        (status = weft_make_launch(enqueue->queue, type, kernel, sizes, &launch)))
        return status;
    return weft_command_submit(launch, enqueue);
}

static cl_int enqueue_nd_range_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                      const size_t *offset, const size_t *global,
                                      const size_t *local, cl_uint wait_count,
                                      const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    struct weft_work_sizes sizes = {dimensions, offset, global, local};
    return enqueue_launch(&enqueue, CL_COMMAND_NDRANGE_KERNEL, kernel, &sizes);
}

static cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    struct weft_work_sizes sizes = {1, NULL, weft_single_item.global, weft_single_item.local};
    return enqueue_launch(&enqueue, CL_COMMAND_TASK, kernel, &sizes);
}

static cl_int suggest_local_work_size(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                      const size_t *offset, const size_t *global, size_t *suggested)
{
    struct weft_work_sizes sizes = {dimensions, offset, global, NULL};
    struct weft_jit_kernel *jit;
    struct weft_ndrange range;
    cl_int status = weft_check_host_queue(queue);
    if (status != CL_SUCCESS || (status = check_kernel(queue, kernel, &jit)) ||
        (status = read_global_size(queue->context, &sizes, &range)))
        return status;
    if (!range.global[0] || !range.global[1] || !range.global[2])
        return weft_error(queue->context, CL_INVALID_GLOBAL_WORK_SIZE,
                          "global_work_size is null or holds a 0");
    if (!suggested)
        return weft_error(queue->context, CL_INVALID_VALUE, "suggested_local_work_size is null");
    weft_choose_local_size(&range, jit->kernel, queue->device);
    for (cl_uint axis = 0; axis < dimensions; axis++)
        suggested[axis] = range.local[axis];
    return CL_SUCCESS;
}

void weft_add_launch_api(cl_icd_dispatch *table)
{
    table->clEnqueueNDRangeKernel = enqueue_nd_range_kernel;
    table->clEnqueueTask = enqueue_task;
    WEFT_ADD_EXTENSION(cl_khr_suggested_local_work_size, clGetKernelSuggestedLocalWorkSizeKHR,
                       suggest_local_work_size);
}
