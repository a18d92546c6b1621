/* Making kernels. */
#include "runtime/core/kernel.h"
#include "icd/api.h"
#include "icd/check.h"
#include "runtime/base/locks.h"

static cl_int explain_creation(cl_program program, const char *name, cl_int status)
{
    cl_context context = program->context;
    switch (status) {
    case CL_SUCCESS: return status;
    case CL_INVALID_PROGRAM_EXECUTABLE:
        return weft_error(context, status, "the program has not been built into an executable");
    case CL_INVALID_KERNEL_NAME:
        return weft_error(context, status, "the program has no kernel named '%.200s'", name);
    case CL_INVALID_KERNEL_DEFINITION:
        return weft_error(context, status, "kernel '%.200s' differs between the program's devices",
                          name);
    default: return weft_out_of_memory(context);
    }
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *errcode_ret)
{
    cl_kernel kernel = NULL;
    cl_int status = weft_check_handle(program, WEFT_PROGRAM);
    if (status == CL_SUCCESS && !name)
        status = weft_error(program->context, CL_INVALID_VALUE, "kernel_name is null");
    if (status == CL_SUCCESS)
        status = explain_creation(program, name, weft_kernel_new(program, name, &kernel));
    return weft_created(kernel, status, errcode_ret);
}

/* Leaves out the kernels that differ between devices. */
static cl_int create_all(cl_program program, const struct weft_binary *binary, cl_uint capacity,
                         cl_kernel *kernels, cl_uint *count)
{
    for (size_t i = 0; i < binary->kernel_count; i++) {
        cl_kernel kernel;
        cl_int status = weft_kernel_new(program, binary->kernels[i].name, &kernel);
        if (status == CL_INVALID_KERNEL_DEFINITION)
            continue;
        if (status != CL_SUCCESS)
            return explain_creation(program, binary->kernels[i].name, status);
        if (!kernels || *count == capacity)
            weft_release(kernel);
        else
            kernels[*count] = kernel;
        if (kernels && *count == capacity)
            return weft_error(program->context, CL_INVALID_VALUE,
                              "num_kernels is %u, but the program has %zu", capacity,
                              binary->kernel_count);
        ++*count;
    }
    return CL_SUCCESS;
}

static cl_int create_kernels_in_program(cl_program program, cl_uint capacity, cl_kernel *kernels,
                                        cl_uint *count_ret)
{
    cl_int status = weft_check_handle(program, WEFT_PROGRAM);
    if (status != CL_SUCCESS)
        return status;
    weft_lock(WEFT_LOCK_OF(PROGRAMS));
    struct weft_module *module = weft_module_ref(weft_program_executable(program));
    weft_unlock(WEFT_LOCK_OF(PROGRAMS));
    if (!module)
        return explain_creation(program, "", CL_INVALID_PROGRAM_EXECUTABLE);
    cl_uint count = 0;
    status = create_all(program, &module->binary, capacity, kernels, &count);
    weft_module_unref(module);
    for (cl_uint i = 0; status != CL_SUCCESS && kernels && i < count; i++)
        weft_release(kernels[i]);
    if (status == CL_SUCCESS && count_ret)
        *count_ret = count;
    return status;
}

static cl_kernel clone_kernel(cl_kernel source, cl_int *errcode_ret)
{
    cl_kernel kernel = NULL;
    cl_int status = weft_check_handle(source, WEFT_KERNEL);
    if (status == CL_SUCCESS)
        status = explain_creation(source->program, source->description->name,
                                  weft_kernel_clone(source, &kernel));
    return weft_created(kernel, status, errcode_ret);
}

static cl_int retain_kernel(cl_kernel kernel)
{
    return weft_retain_checked(kernel, WEFT_KERNEL);
}

static cl_int release_kernel(cl_kernel kernel)
{
    return weft_release_checked(kernel, WEFT_KERNEL);
}

void weft_add_kernel_api(cl_icd_dispatch *table)
{
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels_in_program;
    table->clCloneKernel = clone_kernel;
    table->clRetainKernel = retain_kernel;
    table->clReleaseKernel = release_kernel;
}
