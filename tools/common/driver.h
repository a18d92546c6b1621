/* The driver that belongs to this command. It is reached with no ICD loader, since the command
 * must work where there is none. */
#ifndef WEFT_TOOLS_DRIVER_H
#define WEFT_TOOLS_DRIVER_H

#include "abi/tool.h"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

/* By cl_khr_icd, every object of every driver starts with a pointer to its entry points. */
static inline const cl_icd_dispatch *entry_points(const void *object)
{
    return *(const cl_icd_dispatch *const *)object;
}

/* DPC++ hides every device that is not on a list. This one, in place of its own, has all of
 * OpenCL's. */
#define SYCL_LIST_VARIABLE "SYCL_DEVICE_ALLOWLIST"
#define SYCL_LIST_OF_ALL "BackendName:opencl"

struct driver {
    cl_platform_id platform;
    const struct weft_tool_interface *tool;
};

/* The absolute path of its library. Null if it is missing. */
const char *driver_find(void);
/* These two end the command if it is missing. Settings must be in the environment by now. */
const char *driver_path(void);
struct driver driver_load(void);

/* Never null; the caller frees it. */
char *driver_build_log(const cl_icd_dispatch *api, cl_program program, cl_device_id device);

#endif
