#include "runtime/base/log.h"

#include "runtime/base/hooks.h"
#include "runtime/base/settings.h"
#include "runtime/os/stream.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_MESSAGE_BYTES = 2048 };

static const struct {
    cl_int code;
    const char *name;
} names[] = {
#define NAME(code) {code, #code}
    NAME(CL_DEVICE_NOT_FOUND),
    NAME(CL_DEVICE_NOT_AVAILABLE),
    NAME(CL_COMPILER_NOT_AVAILABLE),
    NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAME(CL_OUT_OF_RESOURCES),
    NAME(CL_OUT_OF_HOST_MEMORY),
    NAME(CL_PROFILING_INFO_NOT_AVAILABLE),
    NAME(CL_MEM_COPY_OVERLAP),
    NAME(CL_IMAGE_FORMAT_MISMATCH),
    NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED),
    NAME(CL_BUILD_PROGRAM_FAILURE),
    NAME(CL_MAP_FAILURE),
    NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAME(CL_COMPILE_PROGRAM_FAILURE),
    NAME(CL_LINKER_NOT_AVAILABLE),
    NAME(CL_LINK_PROGRAM_FAILURE),
    NAME(CL_DEVICE_PARTITION_FAILED),
    NAME(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
    NAME(CL_INVALID_VALUE),
    NAME(CL_INVALID_DEVICE_TYPE),
    NAME(CL_INVALID_PLATFORM),
    NAME(CL_INVALID_DEVICE),
    NAME(CL_INVALID_CONTEXT),
    NAME(CL_INVALID_QUEUE_PROPERTIES),
    NAME(CL_INVALID_COMMAND_QUEUE),
    NAME(CL_INVALID_HOST_PTR),
    NAME(CL_INVALID_MEM_OBJECT),
    NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
    NAME(CL_INVALID_IMAGE_SIZE),
    NAME(CL_INVALID_SAMPLER),
    NAME(CL_INVALID_BINARY),
    NAME(CL_INVALID_BUILD_OPTIONS),
    NAME(CL_INVALID_PROGRAM),
    NAME(CL_INVALID_PROGRAM_EXECUTABLE),
    NAME(CL_INVALID_KERNEL_NAME),
    NAME(CL_INVALID_KERNEL_DEFINITION),
    NAME(CL_INVALID_KERNEL),
    NAME(CL_INVALID_ARG_INDEX),
    NAME(CL_INVALID_ARG_VALUE),
    NAME(CL_INVALID_ARG_SIZE),
    NAME(CL_INVALID_KERNEL_ARGS),
    NAME(CL_INVALID_WORK_DIMENSION),
    NAME(CL_INVALID_WORK_GROUP_SIZE),
    NAME(CL_INVALID_WORK_ITEM_SIZE),
    NAME(CL_INVALID_GLOBAL_OFFSET),
    NAME(CL_INVALID_EVENT_WAIT_LIST),
    NAME(CL_INVALID_EVENT),
    NAME(CL_INVALID_OPERATION),
    NAME(CL_INVALID_GL_OBJECT),
    NAME(CL_INVALID_BUFFER_SIZE),
    NAME(CL_INVALID_MIP_LEVEL),
    NAME(CL_INVALID_GLOBAL_WORK_SIZE),
    NAME(CL_INVALID_PROPERTY),
    NAME(CL_INVALID_IMAGE_DESCRIPTOR),
    NAME(CL_INVALID_COMPILER_OPTIONS),
    NAME(CL_INVALID_LINKER_OPTIONS),
    NAME(CL_INVALID_DEVICE_PARTITION_COUNT),
    NAME(CL_INVALID_PIPE_SIZE),
    NAME(CL_INVALID_DEVICE_QUEUE),
    NAME(CL_INVALID_SPEC_ID),
    NAME(CL_MAX_SIZE_RESTRICTION_EXCEEDED),
    NAME(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR),
    NAME(CL_INVALID_EGL_OBJECT_KHR),
    NAME(CL_INVALID_SEMAPHORE_KHR),
    NAME(CL_INVALID_COMMAND_BUFFER_KHR),
    NAME(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR),
    NAME(CL_INCOMPATIBLE_COMMAND_QUEUE_KHR),
    NAME(CL_INVALID_MUTABLE_COMMAND_KHR),
#undef NAME
};

static const char *name_of(cl_int code)
{
    for (size_t i = 0; i < WEFT_COUNT(names); i++)
        if (names[i].code == code)
            return names[i].name;
    return "error";
}

/* The errors by which a device says that it is too small, or lacks a feature. */
static bool is_about_limit(cl_int code)
{
    return code == CL_OUT_OF_RESOURCES || code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
           code == CL_INVALID_WORK_GROUP_SIZE || code == CL_INVALID_WORK_ITEM_SIZE ||
           code == CL_INVALID_BUFFER_SIZE || code == CL_INVALID_IMAGE_SIZE ||
           code == CL_MISALIGNED_SUB_BUFFER_OFFSET || code == CL_INVALID_QUEUE_PROPERTIES ||
           code == CL_INVALID_OPERATION;
}

void weft_log_error(weft_error_callback callback, void *user_data, cl_int code, const char *format,
                    va_list arguments)
{
    bool logged = weft_setting_lists(WEFT_SETTING_LOG, "error") ||
                  (is_about_limit(code) && weft_setting_lists(WEFT_SETTING_LOG, "limit"));
    if (!callback && !logged && !weft_hooks)
        return;

    char message[MAX_MESSAGE_BYTES];
    size_t length = (size_t)snprintf(message, sizeof message, "%s: ", name_of(code));
    (void)vsnprintf(message + length, sizeof message - length, format, arguments);

    if (weft_hooks)
        weft_hooks->call_failed(format, message);
    if (logged)
        weft_log("weft: %s\n", message);
    if (callback)
        callback(message, NULL, 0, user_data);
}

void weft_warn(cl_int code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    weft_log_error(NULL, NULL, code, format, arguments);
    va_end(arguments);
}

void weft_log(const char *format, ...)
{
    FILE *output = weft_output_open(stderr);
    if (!output)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(output, format, arguments);
    va_end(arguments);
    weft_output_close(stderr, output);
}
