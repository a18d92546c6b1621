/* The entry points. Each file of them keeps its functions static and puts them into the table. */
#ifndef WEFT_ICD_API_H
#define WEFT_ICD_API_H

#include "runtime/base/destructor_callbacks.h"
#include "runtime/core/features.h"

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
    X(egl)                \
    X(event)              \
    X(external_memory)    \
    X(fence)              \
    X(foreign)            \
    X(gl)                 \
    X(image)              \
    X(image_commands)     \
    X(image_info)         \
    X(kernel)             \
    X(kernel_info)        \
    X(launch)             \
    X(mapping)            \
    X(memory)             \
    X(native_kernel)      \
    X(partition)          \
    X(pipe)               \
    X(platform)           \
    X(program)            \
    X(program_info)       \
    X(queue)              \
    X(record)             \
    X(record_launch)      \
    X(sampler)            \
    X(semaphore)          \
    X(svm)                \
    X(tool)               \
    X(usm)                \
    X(variables)

#define X(name) void weft_add_##name##_api(cl_icd_dispatch *table);
WEFT_API_PARTS(X)
#undef X

/* Lets clGetExtensionFunctionAddress find a function if the device has its extension. For the
 * functions above to call. */
void weft_add_named_function(enum weft_feature_id extension, const char *name,
                             weft_any_function *function);
#define WEFT_ADD_EXTENSION(extension, name, function) \
    weft_add_named_function(WEFT_##extension, #name, (weft_any_function *)(function))

#endif
