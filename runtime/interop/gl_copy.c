/* Moving the bytes of a shared object out of OpenGL and back. */
#include "runtime/interop/gl_store.h"

#include <string.h>

/* A new buffer, bound to GL_COPY_WRITE_BUFFER until it is deleted. */
static GLuint new_staging_buffer(const struct weft_gl_calls *gl, GLsizeiptr size, const void *bytes)
{
    GLuint staging = 0;
    gl->GenBuffers(1, &staging);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, staging);
    gl->BufferData(GL_COPY_WRITE_BUFFER, size, bytes, bytes ? GL_STREAM_DRAW : GL_STREAM_READ);
    return staging;
}

static void read_buffer(const struct weft_gl_calls *gl, GLintptr offset, GLsizeiptr size,
                        void *bytes)
{
    if (!gl->is_es) {
        gl->GetBufferSubData(WEFT_GL_BUFFER_TARGET, offset, size, bytes);
        return;
    }
    /* The buffer itself may forbid mapping, or be mapped persistently. */
    GLuint staging = new_staging_buffer(gl, size, NULL);
    gl->CopyBufferSubData(WEFT_GL_BUFFER_TARGET, GL_COPY_WRITE_BUFFER, offset, 0, size);
    const void *mapped = gl->MapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, GL_MAP_READ_BIT);
    if (mapped) {
        memcpy(bytes, mapped, size);
        gl->UnmapBuffer(GL_COPY_WRITE_BUFFER);
    }
    gl->DeleteBuffers(1, &staging);
}

static void write_buffer(const struct weft_gl_calls *gl, GLintptr offset, GLsizeiptr size,
                         const void *bytes)
{
    gl->BufferSubData(WEFT_GL_BUFFER_TARGET, offset, size, bytes);
    if (gl->GetError() == GL_NO_ERROR)
        return;
    /* Without GL_DYNAMIC_STORAGE_BIT, an immutable store takes data only from another buffer. */
    GLuint staging = new_staging_buffer(gl, size, bytes);
    gl->CopyBufferSubData(GL_COPY_WRITE_BUFFER, WEFT_GL_BUFFER_TARGET, 0, offset, size);
    gl->DeleteBuffers(1, &staging);
}

/* A new framebuffer, bound until it is deleted. */
static GLuint new_framebuffer(const struct weft_gl_calls *gl, GLenum attachment)
{
    GLuint framebuffer = 0;
    GLenum colour = attachment == GL_COLOR_ATTACHMENT0 ? attachment : GL_NONE;
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->DrawBuffers(1, &colour);
    gl->ReadBuffer(colour);
    return framebuffer;
}

static void attach(const struct weft_gl_calls *gl, const struct weft_gl_store *store, GLint level,
                   GLint slice)
{
    const struct weft_gl_object *object = store->object;
    GLenum attachment = weft_gl_attachment(store->format);
    if (object->type == CL_GL_OBJECT_RENDERBUFFER)
        gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, object->name);
    else if (object->type == CL_GL_OBJECT_TEXTURE2D)
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, attachment, object->target, object->name, level);
    else
        gl->FramebufferTextureLayer(GL_FRAMEBUFFER, attachment, object->name, level, slice);
}

/* A texture of Weft's own, in a framebuffer. */
struct stage {
    GLuint texture, framebuffer;
};

static struct stage new_stage(const struct weft_gl_calls *gl, const struct weft_gl_format *format,
                              const struct weft_image_descriptor *shape, const void *pixels)
{
    struct stage stage = {0, new_framebuffer(gl, weft_gl_attachment(format))};
    gl->GenTextures(1, &stage.texture);
    gl->BindTexture(GL_TEXTURE_2D, stage.texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format->internal, shape->width, shape->height, 0,
                   format->channels, format->type, pixels);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, weft_gl_attachment(format), GL_TEXTURE_2D,
                             stage.texture, 0);
    return stage;
}

static void delete_stage(const struct weft_gl_calls *gl, const struct stage *stage)
{
    gl->DeleteFramebuffers(1, &stage->framebuffer);
    gl->DeleteTextures(1, &stage->texture);
}

/* Leaves `to` bound for reading too. */
static void blit(const struct weft_gl_calls *gl, GLuint to, GLuint from,
                 const struct weft_gl_format *format, const struct weft_image_descriptor *shape)
{
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, from);
    gl->BlitFramebuffer(0, 0, shape->width, shape->height, 0, 0, shape->width, shape->height,
                        weft_gl_blit_mask(format), GL_NEAREST);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, to);
}

/* False if memory ran out. */
static bool read_image(const struct weft_gl_calls *gl, const struct weft_gl_store *store,
                       GLint level, const struct weft_image_descriptor *to)
{
    const struct weft_gl_format *format = store->format;
    if (store->object->target && !gl->is_es) {
        gl->GetTexImage(store->object->target, level, format->channels, format->type,
                        (void *)to->pixels);
        return true;
    }
    /* Mesa's OpenGL ES reads negative normalised values as 0, so those pass through floats. */
    struct stage floats = {0};
    if (gl->is_es && weft_gl_is_signed_normalised(format))
        floats = new_stage(gl, weft_gl_find_format(GL_RGBA32F, 0), to, NULL);
    GLuint framebuffer = new_framebuffer(gl, weft_gl_attachment(format));
    bool has_memory = true;
    for (int slice = 0; has_memory && slice < to->depth * to->layers; slice++) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        attach(gl, store, level, slice);
        if (floats.texture)
            blit(gl, floats.framebuffer, framebuffer, format, to);
        has_memory = weft_gl_read_pixels(gl, format, to->width, to->height,
                                         (void *)(to->pixels + slice * to->slice_pitch));
    }
    gl->DeleteFramebuffers(1, &framebuffer);
    delete_stage(gl, &floats);
    return has_memory;
}

/* A renderbuffer takes pixels only from another framebuffer. */
static void write_renderbuffer(const struct weft_gl_calls *gl, const struct weft_gl_store *store,
                               const struct weft_image_descriptor *from)
{
    struct stage stage = new_stage(gl, store->format, from, (void *)from->pixels);
    GLuint framebuffer = new_framebuffer(gl, weft_gl_attachment(store->format));
    attach(gl, store, 0, 0);
    blit(gl, framebuffer, stage.framebuffer, store->format, from);
    gl->DeleteFramebuffers(1, &framebuffer);
    delete_stage(gl, &stage);
}

static void write_image(const struct weft_gl_calls *gl, const struct weft_gl_store *store,
                        GLint level, const struct weft_image_descriptor *from)
{
    GLenum target = store->object->target, channels = store->format->channels,
           type = store->format->type;
    const void *pixels = (void *)from->pixels;
    switch (store->object->type) {
    case CL_GL_OBJECT_RENDERBUFFER: write_renderbuffer(gl, store, from); break;
    case CL_GL_OBJECT_TEXTURE1D:
        gl->TexSubImage1D(target, level, 0, from->width, channels, type, pixels);
        break;
    case CL_GL_OBJECT_TEXTURE1D_ARRAY:
    case CL_GL_OBJECT_TEXTURE2D:
        gl->TexSubImage2D(target, level, 0, 0, from->width, from->height * from->layers, channels,
                          type, pixels);
        break;
    default:
        gl->TexSubImage3D(target, level, 0, 0, 0, from->width, from->height,
                          from->depth * from->layers, channels, type, pixels);
    }
}

struct weft_gl_outcome weft_gl_copy(const struct weft_gl_calls *gl,
                                    const struct weft_gl_store *store, cl_mem memory,
                                    enum weft_direction direction)
{
    bool reads = direction == WEFT_ACQUIRE;
    bool is_buffer =
        memory->type == CL_MEM_OBJECT_BUFFER || memory->type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    if (is_buffer && reads)
        read_buffer(gl, store->offset, (GLsizeiptr)memory->size, memory->data);
    else if (is_buffer)
        write_buffer(gl, store->offset, (GLsizeiptr)memory->size, memory->data);
    for (int i = 0; !is_buffer && i < memory->image.descriptor.level_count; i++) {
        if (!reads)
            write_image(gl, store, store->first_level + i, weft_image_level(memory, i));
        else if (!read_image(gl, store, store->first_level + i, weft_image_level(memory, i)))
            return WEFT_GL_FAILED(CL_OUT_OF_HOST_MEMORY, "needs more memory than the host has");
    }
    /* Other contexts see a change only once it is complete. */
    if (!reads)
        gl->Finish();
    if (gl->GetError() == GL_NO_ERROR)
        return WEFT_GL_DONE;
    return WEFT_GL_FAILED(CL_INVALID_GL_OBJECT,
                          is_buffer ? "cannot be copied, perhaps because OpenGL has it mapped"
                                    : "has a format that the OpenGL driver will not copy");
}
