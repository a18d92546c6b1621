/* OpenGL's internal formats, and the image formats that hold the same bits. */
#ifndef WEFT_RUNTIME_INTEROP_GL_FORMAT_H
#define WEFT_RUNTIME_INTEROP_GL_FORMAT_H

#include "runtime/interop/gl_thread.h"

struct weft_gl_format {
    GLenum internal;
    GLenum channels, type; /* of the pixels in memory, as glReadPixels takes them */
    cl_image_format image;
};

/* Null if there is none. `red_bits` settles a format that has no size in its name. */
const struct weft_gl_format *weft_gl_find_format(GLenum internal, GLint red_bits);

/* Where an image of this format goes in a framebuffer, and its part in a blit. */
GLenum weft_gl_attachment(const struct weft_gl_format *format);
GLbitfield weft_gl_blit_mask(const struct weft_gl_format *format);

static inline bool weft_gl_is_signed_normalised(const struct weft_gl_format *format)
{
    cl_channel_type type = format->image.image_channel_data_type;
    return type == CL_SNORM_INT8 || type == CL_SNORM_INT16;
}

/* Reads the bound framebuffer, which under OpenGL ES must hold floats if the format is signed and
 * normalised. False if memory ran out. */
bool weft_gl_read_pixels(const struct weft_gl_calls *gl, const struct weft_gl_format *format,
                         GLsizei width, GLsizei height, void *pixels);

#endif
