/* The Khronos headers, with every version's declarations and no deprecation warnings. */
#ifndef WEFT_RUNTIME_OPENCL_H
#define WEFT_RUNTIME_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Not in every release of the headers. */
#ifndef CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT
#define CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT 0x5002
#endif

#define WEFT_COUNT(array) (sizeof(array) / sizeof *(array))

#endif
