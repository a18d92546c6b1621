/* Memory objects that stand for OpenGL's buffers, textures and renderbuffers. */
#include "runtime/core/error.h"
#include "runtime/interop/gl_store.h"

#include <stdlib.h>

struct transfer {
    cl_mem memory;
    enum weft_direction direction;
};

static cl_int explain(cl_context context, const struct weft_gl_object *object,
                      struct weft_gl_outcome outcome)
{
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
    struct weft_gl_store store = {.object = (struct weft_gl_object *)transfer->memory->shared};
    struct weft_gl_outcome outcome = weft_gl_bind(gl, &store);
    if (outcome.status == CL_SUCCESS)
        outcome = still_matches(&store, transfer->memory)
                      ? weft_gl_copy(gl, &store, transfer->memory, transfer->direction)
                      : WEFT_GL_FAILED(CL_INVALID_GL_OBJECT,
                                       "has changed its size or format since it was shared");
    weft_gl_unbind(gl, store.object);
    return outcome;
}

static cl_int transfer(cl_mem memory, enum weft_direction direction)
{
    return explain(
        memory->context, (struct weft_gl_object *)memory->shared,
        weft_gl_run(memory->context->gl, transfer_job, &(struct transfer){memory, direction}));
}

static void destroy(struct weft_shared *shared)
{
    free(shared);
}

const struct weft_shared_kind weft_gl_object_kind = {"clEnqueueAcquireGLObjects", transfer,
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

cl_int weft_gl_memory_new(cl_context context, cl_mem_flags flags,
                          const struct weft_gl_object *object, cl_mem *made)
{
    struct weft_gl_store store = {.object = object};
    weft_gl_finish_caller(context->gl);
    struct weft_gl_outcome outcome = weft_gl_run(context->gl, measure_job, &store);
    if (outcome.status == CL_SUCCESS && is_too_large(context->limits, &store))
        outcome = WEFT_GL_FAILED(CL_OUT_OF_RESOURCES, "is larger than the device allows");
    if (outcome.status != CL_SUCCESS)
        return explain(context, object, outcome);

    struct weft_gl_object *kept = malloc(sizeof *kept);
    if (!kept)
        return weft_out_of_memory(context);
    *kept = (struct weft_gl_object){
        {&weft_gl_object_kind, false}, object->type, object->name, object->target, object->level};
    *made = weft_share(
        store.format ? weft_image_new(context, &store.layout, flags, NULL, NULL)
                     : weft_memory_new(context, CL_MEM_OBJECT_BUFFER, flags, store.size, NULL),
        &kept->shared);
    return *made ? CL_SUCCESS : weft_out_of_memory(context);
}
