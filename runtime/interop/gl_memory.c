/* Memory objects that stand for OpenGL's buffers, textures and renderbuffers, and for EGL's images.
 */
#include "runtime/core/error.h"
#include "runtime/interop/gl_alias.h"
#include "runtime/interop/gl_store.h"

#include <stdlib.h>

struct transfer {
    cl_mem memory;
    enum weft_direction direction;
};

static cl_int explain(cl_context context, const struct weft_gl_object *object,
                      struct weft_gl_outcome outcome)
{
    if (outcome.status != CL_SUCCESS && object->egl_image)
        return weft_error(context,
                          outcome.status == CL_INVALID_GL_OBJECT ? CL_INVALID_EGL_OBJECT_KHR
                          : outcome.status == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR
                              ? CL_IMAGE_FORMAT_NOT_SUPPORTED
                              : outcome.status,
                          "EGL image %p %s", object->egl_image, outcome.reason);
    const char *noun = object->target                        ? "texture"
                       : object->type == CL_GL_OBJECT_BUFFER ? "buffer"
                                                             : "renderbuffer";
    if (outcome.status != CL_SUCCESS)
        weft_explain(context, outcome.status, "OpenGL %s %u %s", noun, object->name,
                     outcome.reason);
    return outcome.status;
}

/* The application may have given the object new storage, and OpenGL would copy all of that. */
static bool still_matches(const struct weft_gl_store *store, cl_mem memory)
{
    if (memory->type == CL_MEM_OBJECT_BUFFER)
        return store->size >= memory->size;
    const struct weft_image_descriptor *shape = &memory->image.descriptor;
    const struct weft_image_layout *now = &store->layout;
    const struct weft_image_layout then = {.width = shape->width,
                                           .height = shape->height,
                                           .depth = shape->depth,
                                           .layers = shape->layers};
    return weft_image_same_size(now, &then) && now->mip_levels == memory->image.mip_levels &&
           WEFT_IMAGE_FORMAT(now->format.image_channel_order,
                             now->format.image_channel_data_type) == shape->format;
}

static struct weft_gl_outcome transfer_job(const struct weft_gl_calls *gl, void *argument)
{
    const struct transfer *transfer = argument;
    const struct weft_gl_object *object = (struct weft_gl_object *)transfer->memory->shared;
    _Atomic unsigned *acquired_count = &object->original->acquired_count;
    bool acquires = transfer->direction == WEFT_ACQUIRE;
    struct weft_gl_store store = {.object = object};
    struct weft_gl_outcome outcome = weft_gl_bind(gl, &store);
    if (outcome.status == CL_SUCCESS && !still_matches(&store, transfer->memory))
        outcome = WEFT_GL_FAILED(CL_INVALID_GL_OBJECT,
                                 "has changed its size or format since it was shared");
    /* While an alias is acquired, the bytes here are newer than OpenGL's. */
    if (outcome.status == CL_SUCCESS && !(acquires && *acquired_count))
        outcome = weft_gl_copy(gl, &store, transfer->memory, transfer->direction);
    weft_gl_unbind(gl, object);
    if (!acquires)
        --*acquired_count;
    else if (outcome.status == CL_SUCCESS)
        ++*acquired_count;
    return outcome;
}

static cl_int transfer(cl_mem memory, enum weft_direction direction)
{
    const struct weft_gl_object *object = (struct weft_gl_object *)memory->shared;
    return explain(memory->context, object,
                   weft_gl_run(object->gl, transfer_job, &(struct transfer){memory, direction}));
}

static struct weft_gl_outcome delete_job(const struct weft_gl_calls *gl, void *texture)
{
    gl->DeleteTextures(1, texture);
    return WEFT_GL_DONE;
}

static void destroy(struct weft_shared *shared)
{
    struct weft_gl_object *object = (struct weft_gl_object *)shared;
    if (shared->is_acquired)
        object->original->acquired_count--;
    if (object->egl_image)
        weft_gl_run(object->gl, delete_job, &object->name);
    free(object);
}

const struct weft_shared_kind weft_gl_object_kind = {"clEnqueueAcquireGLObjects", transfer,
                                                     destroy};
const struct weft_shared_kind weft_egl_image_kind = {"clEnqueueAcquireEGLObjectsKHR", transfer,
                                                     destroy};

static struct weft_gl_outcome measure_job(const struct weft_gl_calls *gl, void *argument)
{
    struct weft_gl_store *store = argument;
    struct weft_gl_outcome outcome = weft_gl_bind(gl, store);
    weft_gl_unbind(gl, store->object);
    return outcome;
}

static bool is_too_large(const struct weft_limits *limits, const struct weft_gl_store *store)
{
    /* Sampling counts the pixels of a slice in an int. */
    return store->size > limits->allocation_bytes ||
           store->layout.width * store->layout.height > INT32_MAX;
}

/* With a reference. Null if there is none, or if the name has been given other storage since. */
static cl_mem find_original(cl_context context, const struct weft_gl_store *store)
{
    cl_mem original =
        store->object->egl_image ? NULL : weft_gl_find_original(context, store->object);
    if (original && still_matches(store, original) &&
        (store->format || store->size == original->size))
        return original;
    weft_unref(original);
    return NULL;
}

static cl_mem new_memory(cl_context context, cl_mem_flags flags, const struct weft_gl_store *store,
                         cl_mem original)
{
    if (store->format)
        return weft_image_new(context, &store->layout, flags, original, NULL);
    return original ? weft_memory_view(original, CL_MEM_OBJECT_BUFFER, flags, 0, store->size)
                    : weft_memory_new(context, CL_MEM_OBJECT_BUFFER, flags, store->size, NULL);
}

/* Takes over `object`, even if it fails. */
static cl_int share(cl_context context, cl_mem_flags flags, struct weft_gl_object *object,
                    weft_gl_job *measure, cl_mem *made)
{
    struct weft_gl_store store = {.object = object};
    weft_gl_finish_caller(object->gl);
    struct weft_gl_outcome outcome = weft_gl_run(object->gl, measure, &store);
    if (outcome.status == CL_SUCCESS && is_too_large(context->limits, &store))
        outcome = WEFT_GL_FAILED(CL_OUT_OF_RESOURCES, "is larger than the device allows");
    if (outcome.status != CL_SUCCESS) {
        cl_int status = explain(context, object, outcome);
        destroy(&object->shared);
        return status;
    }
    cl_mem original = find_original(context, &store);
    object->original = original ? (struct weft_gl_object *)original->shared : object;
    *made = weft_share(new_memory(context, flags, &store, original), &object->shared);
    weft_unref(original);
    if (*made && !original && !object->egl_image && !weft_gl_note_original(*made)) {
        weft_release(*made);
        *made = NULL;
    }
    return *made ? CL_SUCCESS : weft_out_of_memory(context);
}

cl_int weft_gl_memory_new(cl_context context, cl_mem_flags flags,
                          const struct weft_gl_object *object, cl_mem *made)
{
    struct weft_gl_object *kept = malloc(sizeof *kept);
    if (!kept)
        return weft_out_of_memory(context);
    *kept = (struct weft_gl_object){.shared.kind = &weft_gl_object_kind,
                                    .type = object->type,
                                    .name = object->name,
                                    .target = object->target,
                                    .level = object->level,
                                    .gl = context->gl};
    return share(context, flags, kept, measure_job, made);
}

/* The texture has the image's own storage, and keeps it if the application destroys the image. */
static struct weft_gl_outcome import_job(const struct weft_gl_calls *gl, void *argument)
{
    struct weft_gl_object *object =
        (struct weft_gl_object *)((struct weft_gl_store *)argument)->object;
    void (*attach)(GLenum, void *) = weft_egl.find_function("glEGLImageTargetTexture2DOES");
    if (!attach)
        return WEFT_GL_FAILED(CL_INVALID_OPERATION, "has a driver that lacks GL_OES_EGL_image");
    gl->GenTextures(1, &object->name);
    gl->BindTexture(GL_TEXTURE_2D, object->name);
    attach(GL_TEXTURE_2D, object->egl_image);
    gl->BindTexture(GL_TEXTURE_2D, 0);
    return gl->GetError() == GL_NO_ERROR
               ? measure_job(gl, argument)
               : WEFT_GL_FAILED(CL_INVALID_GL_OBJECT,
                                "is no image of that display that can be a 2D texture");
}

cl_int weft_egl_image_new(cl_context context, cl_mem_flags flags, void *display, void *image,
                          cl_mem *made)
{
    struct weft_gl *gl;
    cl_int status = weft_gl_of_egl_display(context, display, &gl);
    if (status != CL_SUCCESS)
        return status;
    struct weft_gl_object *object = malloc(sizeof *object);
    if (!object)
        return weft_out_of_memory(context);
    *object = (struct weft_gl_object){.shared.kind = &weft_egl_image_kind,
                                      .type = CL_GL_OBJECT_TEXTURE2D,
                                      .target = GL_TEXTURE_2D,
                                      .gl = gl,
                                      .egl_image = image};
    return share(context, flags, object, import_job, made);
}
