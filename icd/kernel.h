/* Entry points on kernels that command buffers build on. Every error is explained.
 *
 * To record a launch, make it and keep it. To change one, keep a clone of its kernel
 * (weft_kernel_clone), set the clone's arguments, and make a new launch in place of the old. */
#ifndef WEFT_ICD_KERNEL_H
#define WEFT_ICD_KERNEL_H

#include "runtime/core/kernel.h"
#include "runtime/queue/queue.h"

/* Checks the handle too. */
cl_int weft_check_argument_index(cl_kernel kernel, cl_uint index);

/* clSetKernelArg, clSetKernelArgSVMPointer and clSetKernelExecInfo. */
cl_int weft_set_kernel_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value);
cl_int weft_set_kernel_pointer(cl_kernel kernel, cl_uint index, const void *pointer);
cl_int weft_set_kernel_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                                 const void *value);

/* The sizes as clEnqueueNDRangeKernel takes them. */
struct weft_work_sizes {
    cl_uint dimensions;
    const size_t *offset, *global, *local;
};

/* That the handle is a kernel, of this context. */
cl_int weft_check_kernel_context(cl_context context, cl_kernel kernel);
cl_int weft_check_dimensions(cl_context context, cl_uint dimensions);

/* Checks all but the queue's handle, and makes a command that is not yet submitted. It holds the
 * kernel's code and memory arguments, and may run any number of times, even at once. */
cl_int weft_make_launch(cl_command_queue queue, cl_command_type type, cl_kernel kernel,
                        const struct weft_work_sizes *sizes, struct weft_command **launch);

#endif
