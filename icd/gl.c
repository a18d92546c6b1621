/* cl_khr_gl_sharing and cl_khr_gl_event. */
#include "runtime/interop/gl.h"

#include "icd/api.h"
#include "icd/context.h"
#include "icd/gl_handover.h"
#include "icd/info.h"
#include "icd/memory.h"

static cl_int check_context(cl_context context)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status == CL_SUCCESS && !context->gl)
        return weft_error(context, CL_INVALID_CONTEXT,
                          "the context was made without CL_GL_CONTEXT_KHR");
    return status;
}

static cl_int check_object(cl_context context, cl_mem_flags flags,
                           const struct weft_gl_object *object)
{
    cl_int status = check_context(context);
    if (status != CL_SUCCESS || (status = weft_check_memory_flags(context, flags)))
        return status;
    if (flags & ~(cl_mem_flags)WEFT_KERNEL_ACCESS)
        return weft_error(context, CL_INVALID_VALUE,
                          "flags may only say whether kernels read or write the object");
    if (!object->type)
        return weft_error(context, CL_INVALID_VALUE,
                          "texture_target %#x is not one that this function takes", object->target);
    if (object->type != CL_GL_OBJECT_BUFFER && !weft_has_feature(WEFT___opencl_c_images))
        return weft_error(context, CL_INVALID_OPERATION, "the device has no images");
    if (object->level < 0 && !weft_has_feature(WEFT_cl_khr_mipmap_image))
        return weft_error(context, CL_INVALID_MIP_LEVEL,
                          "miplevel is negative, but the device has no mipmaps");
    return CL_SUCCESS;
}

static cl_mem create(cl_context context, cl_mem_flags flags, const struct weft_gl_object *object,
                     cl_int *errcode_ret)
{
    cl_mem memory = NULL;
    cl_int status = check_object(context, flags, object);
    if (status == CL_SUCCESS)
        status = weft_gl_memory_new(context, flags ? flags : CL_MEM_READ_WRITE, object, &memory);
    return weft_created(memory, status, errcode_ret);
}

static cl_mem create_from_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                                 cl_int *errcode_ret)
{
    const struct weft_gl_object object = {.type = CL_GL_OBJECT_BUFFER, .name = name};
    return create(context, flags, &object, errcode_ret);
}

static cl_mem create_from_renderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                                       cl_int *errcode_ret)
{
    const struct weft_gl_object object = {.type = CL_GL_OBJECT_RENDERBUFFER, .name = name};
    return create(context, flags, &object, errcode_ret);
}

/* Defines an entry point that takes textures of type `only`, or of any type if that is 0. */
#define TEXTURE_CREATOR(function, only)                                                     \
    static cl_mem function(cl_context context, cl_mem_flags flags, cl_GLenum target,        \
                           cl_GLint level, cl_GLuint name, cl_int *errcode_ret)             \
    {                                                                                       \
        cl_gl_object_type type = weft_gl_texture_type(target);                              \
        const struct weft_gl_object object = {.type = !(only) || type == (only) ? type : 0, \
                                              .name = name,                                 \
                                              .target = target,                             \
                                              .level = level};                              \
        return create(context, flags, &object, errcode_ret);                                \
    }

TEXTURE_CREATOR(create_from_texture, 0)
TEXTURE_CREATOR(create_from_texture_2d, CL_GL_OBJECT_TEXTURE2D)
TEXTURE_CREATOR(create_from_texture_3d, CL_GL_OBJECT_TEXTURE3D)

static cl_int find_object(cl_mem memory, const struct weft_gl_object **object)
{
    cl_int status = weft_check_handle(memory, WEFT_MEMORY);
    if (status != CL_SUCCESS)
        return status;
    if (!weft_is_shared_as(memory, &weft_gl_object_kind))
        return weft_error(memory->context, CL_INVALID_GL_OBJECT,
                          "memobj was not made from an OpenGL object");
    *object = (struct weft_gl_object *)memory->shared;
    return CL_SUCCESS;
}

static cl_int get_object_info(cl_mem memory, cl_gl_object_type *type, cl_GLuint *name)
{
    const struct weft_gl_object *object;
    cl_int status = find_object(memory, &object);
    if (status == CL_SUCCESS && type)
        *type = object->type;
    if (status == CL_SUCCESS && name)
        *name = object->name;
    return status;
}

static cl_int get_texture_info(cl_mem memory, cl_gl_texture_info name, size_t capacity, void *value,
                               size_t *size_ret)
{
    const struct weft_gl_object *object;
    cl_int status = find_object(memory, &object);
    if (status != CL_SUCCESS)
        return status;
    if (!object->target)
        return weft_error(memory->context, CL_INVALID_GL_OBJECT,
                          "memobj was not made from a texture");
    if (!value && !size_ret)
        return weft_error(memory->context, CL_INVALID_VALUE,
                          "param_value and param_value_size_ret are both null");
    const struct weft_info *out = &(struct weft_info){memory->context, capacity, value, size_ret};
    switch (name) {
    case CL_GL_TEXTURE_TARGET: return weft_info_uint(out, object->target);
    case CL_GL_MIPMAP_LEVEL: return weft_info_int(out, object->level);
    case CL_GL_NUM_SAMPLES: return weft_info_int(out, 1);
    default: return weft_info_unknown(out, name);
    }
}

static cl_int get_context_info(const cl_context_properties *properties, cl_gl_context_info name,
                               size_t capacity, void *value, size_t *size_ret)
{
    const struct weft_info *out = &(struct weft_info){NULL, capacity, value, size_ret};
    if (name != CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR && name != CL_DEVICES_FOR_GL_CONTEXT_KHR)
        return weft_info_unknown(out, name);
    cl_int status = weft_check_gl_properties(properties);
    return status == CL_SUCCESS ? weft_info_handle(out, weft_root_device()) : status;
}

static cl_int enqueue_handover(cl_command_type type, const cl_mem *objects, cl_uint count,
                               const struct weft_enqueue *enqueue)
{
    cl_int status = weft_check_host_queue(enqueue->queue);
    if (status != CL_SUCCESS || (status = check_context(enqueue->queue->context)))
        return status;
    return weft_enqueue_gl_handover(type, objects, count, enqueue);
}

static cl_int enqueue_acquire(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    return enqueue_handover(CL_COMMAND_ACQUIRE_GL_OBJECTS, objects, count, &enqueue);
}

static cl_int enqueue_release(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    return enqueue_handover(CL_COMMAND_RELEASE_GL_OBJECTS, objects, count, &enqueue);
}

static cl_event create_event(cl_context context, cl_GLsync sync, cl_int *errcode_ret)
{
    cl_event event = NULL;
    cl_int status = check_context(context);
    if (status == CL_SUCCESS)
        status = weft_check_extension(context, WEFT_cl_khr_gl_event, CL_INVALID_OPERATION);
    if (status == CL_SUCCESS)
        status = weft_gl_event_new(context, sync, &event);
    return weft_created(event, status, errcode_ret);
}

void weft_add_gl_api(cl_icd_dispatch *table)
{
#define ADD(name, function) \
    table->name = function; \
    WEFT_ADD_EXTENSION(cl_khr_gl_sharing, name, function)
    ADD(clCreateFromGLBuffer, create_from_buffer);
    ADD(clCreateFromGLRenderbuffer, create_from_renderbuffer);
    ADD(clCreateFromGLTexture, create_from_texture);
    ADD(clCreateFromGLTexture2D, create_from_texture_2d);
    ADD(clCreateFromGLTexture3D, create_from_texture_3d);
    ADD(clGetGLObjectInfo, get_object_info);
    ADD(clGetGLTextureInfo, get_texture_info);
    ADD(clGetGLContextInfoKHR, get_context_info);
    ADD(clEnqueueAcquireGLObjects, enqueue_acquire);
    ADD(clEnqueueReleaseGLObjects, enqueue_release);
#undef ADD
    table->clCreateEventFromGLsyncKHR = create_event;
    WEFT_ADD_EXTENSION(cl_khr_gl_event, clCreateEventFromGLsyncKHR, create_event);
}
