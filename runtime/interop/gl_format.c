#include "runtime/interop/gl_format.h"

#include "runtime/memory/pixel.h"

#include <CL/cl_half.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define FAMILY(name, real, integer) \
    {GL_##name##8, real, GL_UNSIGNED_BYTE, {CL_##name, CL_UNORM_INT8}}, \
    {GL_##name##16, real, GL_UNSIGNED_SHORT, {CL_##name, CL_UNORM_INT16}}, \
    {GL_##name##8_SNORM, real, GL_BYTE, {CL_##name, CL_SNORM_INT8}}, \
    {GL_##name##16_SNORM, real, GL_SHORT, {CL_##name, CL_SNORM_INT16}}, \
    {GL_##name##16F, real, GL_HALF_FLOAT, {CL_##name, CL_HALF_FLOAT}}, \
    {GL_##name##32F, real, GL_FLOAT, {CL_##name, CL_FLOAT}}, \
    {GL_##name##8I, integer, GL_BYTE, {CL_##name, CL_SIGNED_INT8}}, \
    {GL_##name##16I, integer, GL_SHORT, {CL_##name, CL_SIGNED_INT16}}, \
    {GL_##name##32I, integer, GL_INT, {CL_##name, CL_SIGNED_INT32}}, \
    {GL_##name##8UI, integer, GL_UNSIGNED_BYTE, {CL_##name, CL_UNSIGNED_INT8}}, \
    {GL_##name##16UI, integer, GL_UNSIGNED_SHORT, {CL_##name, CL_UNSIGNED_INT16}}, \
    {GL_##name##32UI, integer, GL_UNSIGNED_INT, {CL_##name, CL_UNSIGNED_INT32}}
/* clang-format on */

static const struct weft_gl_format formats[] = {
    FAMILY(R, GL_RED, GL_RED_INTEGER),
    FAMILY(RG, GL_RG, GL_RG_INTEGER),
    FAMILY(RGBA, GL_RGBA, GL_RGBA_INTEGER),
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, {CL_sRGBA, CL_UNORM_INT8}},
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, {CL_DEPTH, CL_UNORM_INT16}},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, {CL_DEPTH, CL_FLOAT}},
    {GL_DEPTH24_STENCIL8,
     GL_DEPTH_STENCIL,
     GL_UNSIGNED_INT_24_8,
     {CL_DEPTH_STENCIL, CL_UNORM_INT24}},
    {GL_DEPTH32F_STENCIL8,
     GL_DEPTH_STENCIL,
     GL_FLOAT_32_UNSIGNED_INT_24_8_REV,
     {CL_DEPTH_STENCIL, CL_FLOAT}},
};

static GLenum sized_format(GLenum internal, GLint red_bits)
{
    enum { FOUR_COMPONENTS = 4 }; /* as OpenGL 1.0 named GL_RGBA */
    switch (internal) {
    case GL_RED: return red_bits > 8 ? GL_R16 : GL_R8;
    case GL_RG: return red_bits > 8 ? GL_RG16 : GL_RG8;
    case FOUR_COMPONENTS:
    case GL_RGBA: return red_bits > 8 ? GL_RGBA16 : GL_RGBA8;
    case GL_SRGB_ALPHA: return GL_SRGB8_ALPHA8;
    default: return internal;
    }
}

const struct weft_gl_format *weft_gl_find_format(GLenum internal, GLint red_bits)
{
    for (size_t i = 0; i < WEFT_COUNT(formats); i++)
        if (formats[i].internal == sized_format(internal, red_bits))
            return &formats[i];
    return NULL;
}

GLenum weft_gl_attachment(const struct weft_gl_format *format)
{
    return format->channels == GL_DEPTH_COMPONENT ? GL_DEPTH_ATTACHMENT
           : format->channels == GL_DEPTH_STENCIL ? GL_DEPTH_STENCIL_ATTACHMENT
                                                  : GL_COLOR_ATTACHMENT0;
}

GLbitfield weft_gl_blit_mask(const struct weft_gl_format *format)
{
    return format->channels == GL_DEPTH_COMPONENT ? GL_DEPTH_BUFFER_BIT
           : format->channels == GL_DEPTH_STENCIL ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT
                                                  : GL_COLOR_BUFFER_BIT;
}

/* OpenGL ES need only read colours as four channels, of 32 bits unless they are unsigned and
 * normalised. */
static const struct weft_gl_format *readable_format(const struct weft_gl_format *format)
{
    if (weft_gl_attachment(format) != GL_COLOR_ATTACHMENT0)
        return format;
    switch (format->image.image_channel_data_type) {
    case CL_UNORM_INT8: return weft_gl_find_format(GL_RGBA8, 0);
    case CL_UNORM_INT16: return weft_gl_find_format(GL_RGBA16, 0);
    case CL_SIGNED_INT8:
    case CL_SIGNED_INT16:
    case CL_SIGNED_INT32: return weft_gl_find_format(GL_RGBA32I, 0);
    case CL_SNORM_INT8:
    case CL_SNORM_INT16:
    case CL_HALF_FLOAT:
    case CL_FLOAT: return weft_gl_find_format(GL_RGBA32F, 0);
    default: return weft_gl_find_format(GL_RGBA32UI, 0);
    }
}

static void narrow(const struct weft_gl_format *format, char *pixels,
                   const struct weft_gl_format *wide_format, const char *wide, size_t count)
{
    cl_image_format one_channel = {CL_R, format->image.image_channel_data_type};
    size_t channel_bytes = weft_pixel_bytes(&one_channel);
    size_t channels = weft_pixel_bytes(&format->image) / channel_bytes;
    size_t wide_bytes = weft_pixel_bytes(&wide_format->image) / 4;
    for (size_t i = 0; i < count; i++, wide += 4 * wide_bytes) {
        for (size_t c = 0; c < channels; c++, pixels += channel_bytes) {
            const char *channel = wide + c * wide_bytes;
            if (format->type == GL_HALF_FLOAT)
                *(cl_half *)pixels = cl_half_from_float(*(const float *)channel, CL_HALF_RTE);
            else if (weft_gl_is_signed_normalised(format))
                weft_pixel_encode(&one_channel, channel, pixels);
            else
                memcpy(pixels, channel, channel_bytes);
        }
    }
}

bool weft_gl_read_pixels(const struct weft_gl_calls *gl, const struct weft_gl_format *format,
                         GLsizei width, GLsizei height, void *pixels)
{
    const struct weft_gl_format *read = gl->is_es ? readable_format(format) : format;
    if (read->channels == format->channels && read->type == format->type) {
        gl->ReadPixels(0, 0, width, height, format->channels, format->type, pixels);
        return true;
    }
    size_t count = (size_t)width * height;
    char *wide = calloc(count, weft_pixel_bytes(&read->image));
    if (!wide)
        return false;
    gl->ReadPixels(0, 0, width, height, read->channels, read->type, wide);
    narrow(format, pixels, read, wide, count);
    free(wide);
    return true;
}
