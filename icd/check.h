/* Checks that many entry points share. Each returns CL_SUCCESS or an explained error. */
#ifndef WEFT_ICD_CHECK_H
#define WEFT_ICD_CHECK_H

#include "runtime/error.h"
#include "runtime/queue.h"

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

/* The whole of a clRetain or clRelease function. */
cl_int weft_retain_checked(void *handle, enum weft_type type);
cl_int weft_release_checked(void *handle, enum weft_type type);

/* The queue and the wait list. */
cl_int weft_check_enqueue(const struct weft_enqueue *enqueue);

/* Ends a function that returns an object or pointer: stores the status and returns `result`. */
static inline void *weft_created(void *result, cl_int status, cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = status;
    return result;
}

#endif
