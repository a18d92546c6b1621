#include "runtime/interop/gl_store.h"

#include "runtime/memory/pixel.h"

#define NO_OBJECT(reason) WEFT_GL_FAILED(CL_INVALID_GL_OBJECT, reason)

static const struct target {
    GLenum name;
    cl_gl_object_type type;
    cl_mem_object_type image_type;
} targets[] = {
    {GL_TEXTURE_1D, CL_GL_OBJECT_TEXTURE1D, CL_MEM_OBJECT_IMAGE1D},
    {GL_TEXTURE_1D_ARRAY, CL_GL_OBJECT_TEXTURE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {GL_TEXTURE_BUFFER, CL_GL_OBJECT_TEXTURE_BUFFER, CL_MEM_OBJECT_IMAGE1D_BUFFER},
    {GL_TEXTURE_2D, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D},
    {GL_TEXTURE_RECTANGLE, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D},
    {GL_TEXTURE_CUBE_MAP, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D},
    {GL_TEXTURE_2D_ARRAY, CL_GL_OBJECT_TEXTURE2D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {GL_TEXTURE_3D, CL_GL_OBJECT_TEXTURE3D, CL_MEM_OBJECT_IMAGE3D},
};

/* OpenCL names a face of a cube map, and OpenGL binds the whole. */
static const struct target *find_target(GLenum name)
{
    bool is_face = name >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && name <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    for (size_t i = 0; i < WEFT_COUNT(targets); i++)
        if (targets[i].name == GL_TEXTURE_CUBE_MAP ? is_face : targets[i].name == name)
            return &targets[i];
    return NULL;
}

cl_gl_object_type weft_gl_texture_type(cl_GLenum target)
{
    const struct target *found = find_target(target);
    return found ? found->type : 0;
}

static struct weft_gl_outcome bind_buffer(const struct weft_gl_calls *gl, GLuint name, size_t *size)
{
    if (!gl->IsBuffer(name))
        return NO_OBJECT("does not exist");
    GLint64 bytes = 0;
    gl->BindBuffer(WEFT_GL_BUFFER_TARGET, name);
    gl->GetBufferParameteri64v(WEFT_GL_BUFFER_TARGET, GL_BUFFER_SIZE, &bytes);
    *size = (size_t)bytes;
    return bytes > 0 ? WEFT_GL_DONE : NO_OBJECT("has no data store");
}

/* Needs the rest of the layout. */
static struct weft_gl_outcome set_format(struct weft_gl_store *store, GLenum internal,
                                         GLint red_bits)
{
    store->format = weft_gl_find_format(internal, red_bits);
    if (!store->format || !weft_format_is_supported(&store->format->image, store->layout.type))
        return WEFT_GL_FAILED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                              "has an internal format that matches no image format; those with "
                              "one, two or four equal channels do");
    store->layout.format = store->format->image;
    store->layout.pixel_bytes = weft_pixel_bytes(&store->format->image);
    weft_image_tighten(&store->layout);
    store->size = weft_image_bytes(&store->layout);
    return WEFT_GL_DONE;
}

static GLint renderbuffer_value(const struct weft_gl_calls *gl, GLenum name)
{
    GLint value = 0;
    gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, name, &value);
    return value;
}

static struct weft_gl_outcome bind_renderbuffer(const struct weft_gl_calls *gl,
                                                struct weft_gl_store *store)
{
    if (!gl->IsRenderbuffer(store->object->name))
        return NO_OBJECT("does not exist");
    gl->BindRenderbuffer(GL_RENDERBUFFER, store->object->name);
    store->layout = (struct weft_image_layout){
        .type = CL_MEM_OBJECT_IMAGE2D,
        .width = renderbuffer_value(gl, GL_RENDERBUFFER_WIDTH),
        .height = renderbuffer_value(gl, GL_RENDERBUFFER_HEIGHT),
        .depth = 1,
        .layers = 1,
    };
    if (!store->layout.width || !store->layout.height)
        return NO_OBJECT("has no storage");
    if (renderbuffer_value(gl, GL_RENDERBUFFER_SAMPLES) > 0)
        return WEFT_GL_FAILED(CL_INVALID_OPERATION, "is multisampled");
    return set_format(store, renderbuffer_value(gl, GL_RENDERBUFFER_INTERNAL_FORMAT),
                      renderbuffer_value(gl, GL_RENDERBUFFER_RED_SIZE));
}

/* 0 where the query does not apply. */
static GLint level_value(const struct weft_gl_calls *gl, GLenum target, GLint level, GLenum name)
{
    GLint value = 0;
    gl->GetTexLevelParameteriv(target, level, name, &value);
    return value;
}

static struct weft_image_layout measure_level(const struct weft_gl_calls *gl, GLenum target,
                                              GLint level)
{
    cl_mem_object_type type = find_target(target)->image_type;
    size_t height = level_value(gl, target, level, GL_TEXTURE_HEIGHT);
    size_t depth = level_value(gl, target, level, GL_TEXTURE_DEPTH);
    return (struct weft_image_layout){
        .type = type,
        .width = level_value(gl, target, level, GL_TEXTURE_WIDTH),
        .height = weft_image_has_rows(type) ? height : 1,
        .depth = type == CL_MEM_OBJECT_IMAGE3D ? depth : 1,
        .layers = type == CL_MEM_OBJECT_IMAGE1D_ARRAY   ? height
                  : type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? depth
                                                        : 1,
    };
}

static bool is_empty(const struct weft_image_layout *level)
{
    return !level->width || !level->height || !level->depth || !level->layers;
}

/* How many levels from the first, up to `last`, form a chain of mipmaps. */
static cl_uint count_mipmaps(const struct weft_gl_calls *gl, const struct weft_gl_store *store,
                             GLint last)
{
    GLenum target = store->object->target;
    GLint level = store->first_level;
    GLint internal = level_value(gl, target, level, GL_TEXTURE_INTERNAL_FORMAT);
    struct weft_image_layout expected = store->layout;
    while (++level <= last) {
        struct weft_image_layout found = measure_level(gl, target, level);
        weft_image_halve(&expected);
        if (!weft_image_same_size(&found, &expected) ||
            level_value(gl, target, level, GL_TEXTURE_INTERNAL_FORMAT) != internal)
            break;
    }
    return level - store->first_level;
}

static struct weft_gl_outcome choose_levels(const struct weft_gl_calls *gl,
                                            struct weft_gl_store *store)
{
    const struct weft_gl_object *object = store->object;
    GLint base = 0, last = 0;
    if (object->target != GL_TEXTURE_BUFFER && object->target != GL_TEXTURE_RECTANGLE) {
        gl->GetTexParameteriv(find_target(object->target)->name, GL_TEXTURE_BASE_LEVEL, &base);
        gl->GetTexParameteriv(find_target(object->target)->name, GL_TEXTURE_MAX_LEVEL, &last);
    }
    struct weft_image_layout largest = measure_level(gl, object->target, base);
    if (is_empty(&largest))
        return NO_OBJECT("has no image at its base level");
    GLint smallest = base + (GLint)weft_image_most_levels(&largest) - 1;
    last = last < smallest ? last : smallest;

    store->first_level = object->level < 0 ? base : object->level;
    if (store->first_level < (gl->is_es ? 0 : base) || store->first_level > last)
        return WEFT_GL_FAILED(CL_INVALID_MIP_LEVEL,
                              "has no such level between its base level and its last");
    store->layout = measure_level(gl, object->target, store->first_level);
    if (is_empty(&store->layout))
        return NO_OBJECT("has no image at that level");
    if (object->level < 0)
        store->layout.mip_levels = count_mipmaps(gl, store, last);
    return WEFT_GL_DONE;
}

static struct weft_gl_outcome bind_texture_buffer(const struct weft_gl_calls *gl,
                                                  struct weft_gl_store *store)
{
    size_t size = 0;
    store->offset = level_value(gl, GL_TEXTURE_BUFFER, 0, GL_TEXTURE_BUFFER_OFFSET);
    bind_buffer(gl, level_value(gl, GL_TEXTURE_BUFFER, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING),
                &size);
    return store->offset + store->size <= size ? WEFT_GL_DONE
                                               : NO_OBJECT("has no buffer that holds it");
}

static struct weft_gl_outcome bind_texture(const struct weft_gl_calls *gl,
                                           struct weft_gl_store *store)
{
    enum { TEXTURE_BORDER = 0x1005 }; /* of the compatibility profile */
    GLenum target = store->object->target;
    if (!gl->IsTexture(store->object->name))
        return NO_OBJECT("does not exist");
    gl->BindTexture(find_target(target)->name, store->object->name);
    if (gl->GetError() != GL_NO_ERROR)
        return NO_OBJECT("was made for another target");
    struct weft_gl_outcome outcome = choose_levels(gl, store);
    if (outcome.status != CL_SUCCESS)
        return outcome;
    GLint level = store->first_level;
    if (level_value(gl, target, level, TEXTURE_BORDER))
        return WEFT_GL_FAILED(CL_INVALID_OPERATION, "has a border");
    outcome = set_format(store, level_value(gl, target, level, GL_TEXTURE_INTERNAL_FORMAT),
                         level_value(gl, target, level, GL_TEXTURE_RED_SIZE));
    if (outcome.status == CL_SUCCESS && target == GL_TEXTURE_BUFFER)
        outcome = bind_texture_buffer(gl, store);
    gl->GetError(); /* from the queries that did not apply */
    return outcome;
}

struct weft_gl_outcome weft_gl_bind(const struct weft_gl_calls *gl, struct weft_gl_store *store)
{
    switch (store->object->type) {
    case CL_GL_OBJECT_BUFFER: return bind_buffer(gl, store->object->name, &store->size);
    case CL_GL_OBJECT_RENDERBUFFER: return bind_renderbuffer(gl, store);
    default: return bind_texture(gl, store);
    }
}

/* A binding would keep the object's memory after the application has deleted it. */
void weft_gl_unbind(const struct weft_gl_calls *gl, const struct weft_gl_object *object)
{
    gl->BindBuffer(WEFT_GL_BUFFER_TARGET, 0);
    gl->BindRenderbuffer(GL_RENDERBUFFER, 0);
    if (object->target)
        gl->BindTexture(find_target(object->target)->name, 0);
}
