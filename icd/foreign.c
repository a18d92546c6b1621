/* The dispatch slots of extensions that the device lacks, chiefly sharing with Direct3D. A
 * loader calls through them unchecked, so each needs a function that refuses. */
#include "icd/api.h"
#include "icd/check.h"

#include <string.h>

/* Every argument of these entry points is an integer or a pointer, and the caller removes them, so
 * one function serves all those that return a status or have errcode_ret in the same place. */
#define SKIP(name) __attribute__((unused)) uintptr_t name

static cl_int refuse(void)
{
    return weft_error(NULL, CL_INVALID_OPERATION,
                      "the function belongs to an extension that the device lacks");
}

static void *refuse_4th(SKIP(a), SKIP(b), SKIP(c), cl_int *errcode_ret)
{
    return weft_created(NULL, refuse(), errcode_ret);
}

static void *refuse_5th(SKIP(a), SKIP(b), SKIP(c), SKIP(d), cl_int *errcode_ret)
{
    return weft_created(NULL, refuse(), errcode_ret);
}

static void *refuse_6th(SKIP(a), SKIP(b), SKIP(c), SKIP(d), SKIP(e), cl_int *errcode_ret)
{
    return weft_created(NULL, refuse(), errcode_ret);
}

static const struct {
    size_t offset;
    weft_any_function *function;
} slots[] = {
#define SLOT(name, function) {offsetof(cl_icd_dispatch, name), (weft_any_function *)(function)}
    SLOT(clGetDeviceIDsFromD3D10KHR, refuse),
    SLOT(clGetDeviceIDsFromD3D11KHR, refuse),
    SLOT(clEnqueueAcquireD3D10ObjectsKHR, refuse),
    SLOT(clEnqueueAcquireD3D11ObjectsKHR, refuse),
    SLOT(clEnqueueReleaseD3D10ObjectsKHR, refuse),
    SLOT(clEnqueueReleaseD3D11ObjectsKHR, refuse),
    SLOT(clGetDeviceIDsFromDX9MediaAdapterKHR, refuse),
    SLOT(clEnqueueAcquireDX9MediaSurfacesKHR, refuse),
    SLOT(clEnqueueReleaseDX9MediaSurfacesKHR, refuse),
    SLOT(clCreateFromD3D10BufferKHR, refuse_4th),
    SLOT(clCreateFromD3D11BufferKHR, refuse_4th),
    SLOT(clCreateFromD3D10Texture2DKHR, refuse_5th),
    SLOT(clCreateFromD3D10Texture3DKHR, refuse_5th),
    SLOT(clCreateFromD3D11Texture2DKHR, refuse_5th),
    SLOT(clCreateFromD3D11Texture3DKHR, refuse_5th),
    SLOT(clCreateFromDX9MediaSurfaceKHR, refuse_6th),
#undef SLOT
};

void weft_add_foreign_api(cl_icd_dispatch *table)
{
    for (size_t i = 0; i < WEFT_COUNT(slots); i++)
        memcpy((char *)table + slots[i].offset, (const void *)&slots[i].function,
               sizeof slots[i].function);
}
