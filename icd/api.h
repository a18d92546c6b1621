/* The entry points. Each file of them keeps its functions static and puts them into the table. */
#ifndef WEFT_ICD_API_H
#define WEFT_ICD_API_H

#include "runtime/farewell.h"
#include "runtime/opencl.h"

#include <CL/cl_icd.h>

/* X(name) is a file's `void weft_add_name_api(cl_icd_dispatch *table)`, called once. */
#define WEFT_API_PARTS(X) \
    X(arguments)          \
    X(buffer)             \
    X(buffer_commands)    \
    X(build)              \
    X(command_buffer)     \
    X(context)            \
    X(device)             \
    X(device_info)        \
    X(event)              \
    X(foreign)            \
    X(image)              \
    X(image_commands)     \
    X(kernel)             \
    X(launch)             \
    X(memory)             \
    X(native_kernel)      \
    X(pipe)               \
    X(platform)           \
    X(program)            \
    X(queue)              \
    X(record)             \
    X(record_launch)      \
    X(sampler)            \
    X(svm)                \
    X(tool)               \
    X(usm)

#define X(name) void weft_add_##name##_api(cl_icd_dispatch *table);
WEFT_API_PARTS(X)
#undef X

/* Lets clGetExtensionFunctionAddress find a function. For the functions above to call. */
void weft_add_named_function(const char *name, weft_any_function *function);
#define WEFT_ADD_EXTENSION(name, function) \
    weft_add_named_function(#name, (weft_any_function *)(function))

#endif
