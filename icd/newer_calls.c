/* On a platform of an older version these entry points would be missing, and a call would crash. */
#include "icd/check.h"
#include "icd/stand_in.h"

/* X(major, minor, name, parameters): those that return a status. */
#define STATUS_CALLS(X)                                                                           \
    X(2, 1, clGetDeviceAndHostTimer, cl_device_id a, cl_ulong *b, cl_ulong *c)                    \
    X(2, 1, clGetHostTimer, cl_device_id a, cl_ulong *b)                                          \
    X(2, 1, clGetKernelSubGroupInfo, cl_kernel a, cl_device_id b, cl_kernel_sub_group_info c,     \
      size_t d, const void *e, size_t f, void *g, size_t *h)                                      \
    X(2, 1, clSetDefaultDeviceCommandQueue, cl_context a, cl_device_id b, cl_command_queue c)     \
    X(2, 1, clEnqueueSVMMigrateMem, cl_command_queue a, cl_uint b, const void **c,                \
      const size_t *d, cl_mem_migration_flags e, cl_uint f, const cl_event *g, cl_event *h)       \
    X(2, 2, clSetProgramSpecializationConstant, cl_program a, cl_uint b, size_t c, const void *d) \
    X(3, 0, clSetContextDestructorCallback, cl_context a,                                         \
      void(CL_CALLBACK * b)(cl_context, void *), void *c)

/* Those that return an object, without their last parameter, which is for the status. */
#define CREATING_CALLS(X)                                                                       \
    X(2, 0, clCreateCommandQueueWithProperties, cl_command_queue, cl_context a, cl_device_id b, \
      const cl_queue_properties *c)                                                             \
    X(2, 0, clCreateSamplerWithProperties, cl_sampler, cl_context a,                            \
      const cl_sampler_properties *b)                                                           \
    X(2, 1, clCloneKernel, cl_kernel, cl_kernel a)                                              \
    X(2, 1, clCreateProgramWithIL, cl_program, cl_context a, const void *b, size_t c)           \
    X(3, 0, clCreateBufferWithProperties, cl_mem, cl_context a, const cl_mem_properties *b,     \
      cl_mem_flags c, size_t d, void *e)                                                        \
    X(3, 0, clCreateImageWithProperties, cl_mem, cl_context a, const cl_mem_properties *b,      \
      cl_mem_flags c, const cl_image_format *d, const cl_image_desc *e, void *f)

static cl_int refuse(const char *name, int major, int minor)
{
    cl_version version = weft_limits()->platform_version;
    return weft_error(NULL, CL_INVALID_OPERATION,
                      "%s came with OpenCL %d.%d, but the platform has %u.%u", name, major, minor,
                      CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version));
}

/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter) */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define X(major, minor, name, ...)           \
    static cl_int refuse_##name(__VA_ARGS__) \
    {                                        \
        return refuse(#name, major, minor);  \
    }
STATUS_CALLS(X)
#undef X

#define X(major, minor, name, type, ...)                                     \
    static type refuse_##name(__VA_ARGS__, cl_int *errcode_ret)              \
    {                                                                        \
        return weft_created(NULL, refuse(#name, major, minor), errcode_ret); \
    }
CREATING_CALLS(X)
#undef X
/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */

void weft_withdraw_newer_calls(cl_icd_dispatch *table)
{
    cl_version version = weft_limits()->platform_version;
#define X(major, minor, name, ...) \
    table->name = version < CL_MAKE_VERSION(major, minor, 0) ? refuse_##name : table->name;
    STATUS_CALLS(X)
    CREATING_CALLS(X)
#undef X
}
