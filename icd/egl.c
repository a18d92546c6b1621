/* cl_khr_egl_image and cl_khr_egl_event. */
#include "icd/api.h"
#include "icd/gl_handover.h"
#include "icd/memory.h"
#include "runtime/interop/gl.h"

static cl_int check_context(cl_context context, enum weft_feature_id extension)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    return status == CL_SUCCESS ? weft_check_extension(context, extension, CL_INVALID_OPERATION)
                                : status;
}

static cl_int check_image(cl_context context, void *image, cl_mem_flags flags,
                          const cl_egl_image_properties_khr *properties)
{
    cl_int status = check_context(context, WEFT_cl_khr_egl_image);
    if (status != CL_SUCCESS || (status = weft_check_memory_flags(context, flags)))
        return status;
    if (flags & ~(cl_mem_flags)WEFT_KERNEL_ACCESS)
        return weft_error(context, CL_INVALID_VALUE,
                          "flags may only say whether kernels read or write the image");
    if (properties && properties[0])
        return weft_error(context, CL_INVALID_VALUE, "an EGL image has no properties");
    return image ? CL_SUCCESS : weft_error(context, CL_INVALID_EGL_OBJECT_KHR, "eglimage is null");
}

static cl_mem create_image(cl_context context, CLeglDisplayKHR display, CLeglImageKHR image,
                           cl_mem_flags flags, const cl_egl_image_properties_khr *properties,
                           cl_int *errcode_ret)
{
    cl_mem memory = NULL;
    cl_int status = check_image(context, image, flags, properties);
    if (status == CL_SUCCESS)
        status =
            weft_egl_image_new(context, flags ? flags : CL_MEM_READ_WRITE, display, image, &memory);
    return weft_created(memory, status, errcode_ret);
}

static cl_int enqueue_acquire(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    return weft_enqueue_gl_handover(CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR, objects, count, &enqueue);
}

static cl_int enqueue_release(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    return weft_enqueue_gl_handover(CL_COMMAND_RELEASE_EGL_OBJECTS_KHR, objects, count, &enqueue);
}

static cl_event create_event(cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display,
                             cl_int *errcode_ret)
{
    cl_event event = NULL;
    cl_int status = check_context(context, WEFT_cl_khr_egl_event);
    if (status == CL_SUCCESS)
        status = weft_egl_event_new(context, display, sync, &event);
    return weft_created(event, status, errcode_ret);
}

void weft_add_egl_api(cl_icd_dispatch *table)
{
#define ADD(name, function) \
    table->name = function; \
    WEFT_ADD_EXTENSION(cl_khr_egl_image, name, function)
    ADD(clCreateFromEGLImageKHR, create_image);
    ADD(clEnqueueAcquireEGLObjectsKHR, enqueue_acquire);
    ADD(clEnqueueReleaseEGLObjectsKHR, enqueue_release);
#undef ADD
    table->clCreateEventFromEGLSyncKHR = create_event;
    WEFT_ADD_EXTENSION(cl_khr_egl_event, clCreateEventFromEGLSyncKHR, create_event);
}
