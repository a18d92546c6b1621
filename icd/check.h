/* Checks that many entry points share. Each returns CL_SUCCESS or an explained error. */
#ifndef WEFT_ICD_CHECK_H
#define WEFT_ICD_CHECK_H

#include "runtime/core/error.h"
#include "runtime/core/features.h"
#include "runtime/queue/queue.h"

/* Explains that `handle` is no object of that type, and returns the type's CL_INVALID_ code. */
__attribute__((cold)) cl_int weft_bad_handle(cl_context context, const void *handle,
                                             enum weft_type type);

static inline cl_int weft_check_handle(const void *handle, enum weft_type type)
{
    if (weft_object_is(handle, type))
        return CL_SUCCESS;
    cl_int status = weft_bad_handle(NULL, handle, type);
    if (status == CL_SUCCESS)
        __builtin_unreachable();
    return status;
}

/* Null stands for the one platform. */
cl_int weft_check_platform(cl_platform_id platform);
/* Whether the device is of one of these types. */
cl_int weft_check_device_type(cl_device_type types);
/* The error is `code` if the device lacks the extension. */
cl_int weft_check_extension(cl_context context, enum weft_feature_id extension, cl_int code);

/* The whole of a clRetain or clRelease function. */
cl_int weft_retain_checked(void *handle, enum weft_type type);
cl_int weft_release_checked(void *handle, enum weft_type type);

cl_int weft_check_host_queue(cl_command_queue queue);
/* The queue and the wait list. */
cl_int weft_check_enqueue(const struct weft_enqueue *enqueue);

/* For a command that is null if memory ran out: stores it, or submits it. */
static inline cl_int weft_made(cl_command_queue queue, struct weft_command *command,
                               struct weft_command **made)
{
    *made = command;
    return command ? CL_SUCCESS : weft_out_of_memory(queue->context);
}

static inline cl_int weft_submit_new(struct weft_command *command,
                                     const struct weft_enqueue *enqueue)
{
    return command ? weft_command_submit(command, enqueue)
                   : weft_out_of_memory(enqueue->queue->context);
}

/* Ends a function that returns an object or pointer: stores the status and returns `result`. */
static inline void *weft_created(void *result, cl_int status, cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = status;
    return result;
}

#endif
