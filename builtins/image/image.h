/* What the image functions share. Every test on a format, a sampler or a number of axes is uniform,
 * and folds away where that is a constant. */
#ifndef WEFT_BUILTINS_IMAGE_IMAGE_H
#define WEFT_BUILTINS_IMAGE_IMAGE_H

#include "builtins/rounding.h"

/* Clang declares CLK_UNORM_INT_2_101010_EXT only for kernels. */
#define UNORM_INT_2_101010 0x10E5

typedef const global struct weft_image_descriptor *descriptor;

/* A pixel's channels in the order of memory, each extended to 32 bits. Those it lacks are junk. */
typedef uint4 channels;

/* A position's first `axes` coordinates are addressed by the sampler. The others are in range, and
 * an array's layer is always z. `level` has the pixels and sizes. The format always comes from
 * `image`, since it is a constant only there. */
channels __weft_read_pixel(descriptor image, uint sampler, int3 at, int axes);
channels __weft_sample_nearest(descriptor image, descriptor level, uint sampler, float3 at,
                               int layer, int axes);
void __weft_write_pixel(descriptor image, descriptor level, int3 at, int axes, channels pixel);

/* Linear filters on one, two and three axes. Their results are in the order of memory. */
float4 __weft_filter_1(descriptor image, descriptor level, uint sampler, float3 at, int layer);
float4 __weft_filter_2(descriptor image, descriptor level, uint sampler, float3 at, int layer);
float4 __weft_filter_3(descriptor image, descriptor level, uint sampler, float3 at, int layer);

#define DESCRIPTOR_OF(Image) BUILTIN WEFT_PURE descriptor __weft_cast(Image image);

HELPER uint order_of(descriptor image)
{
    return __weft_image_format(image) >> 16;
}

HELPER uint type_of(descriptor image)
{
    return __weft_image_format(image) & 0xffff;
}

/* The channels of a packed type are bit fields of one word. These are their largest values, in the
 * order of memory, or 0 for other types. */
HELPER uint4 field_limits(descriptor image)
{
    switch (type_of(image)) {
    case CLK_UNORM_SHORT_565: return (uint4)(31, 63, 31, 1);
    case CLK_UNORM_SHORT_555: return (uint4)(31, 31, 31, 1);
    case CLK_UNORM_INT_101010:
    case CLK_UNORM_INT_101010_2: return (uint4)(1023, 1023, 1023, 3);
    case UNORM_INT_2_101010: return (uint4)(3, 1023, 1023, 1023);
    case CLK_UNORM_INT24: return 0xffffff;
    default: return 0;
    }
}

HELPER bool is_packed(descriptor image)
{
    return field_limits(image).x;
}

/* For a packed type, the bits of the word. */
HELPER uint channel_bits(descriptor image)
{
    switch (type_of(image)) {
    case CLK_SNORM_INT8:
    case CLK_UNORM_INT8:
    case CLK_SIGNED_INT8:
    case CLK_UNSIGNED_INT8: return 8;
    case CLK_SIGNED_INT32:
    case CLK_UNSIGNED_INT32:
    case CLK_UNORM_INT_101010:
    case CLK_UNORM_INT_101010_2:
    case UNORM_INT_2_101010:
    case CLK_UNORM_INT24:
    case CLK_FLOAT: return 32;
    default: return 16;
    }
}

HELPER uint channel_count(descriptor image)
{
    switch (order_of(image)) {
    case CLK_R:
    case CLK_A:
    case CLK_INTENSITY:
    case CLK_LUMINANCE:
    case CLK_DEPTH: return 1;
    case CLK_RG:
    case CLK_RA:
    case CLK_DEPTH_STENCIL: return 2;
    default: return 4;
    }
}

HELPER uint pixel_size(descriptor image)
{
    return (is_packed(image) ? 1 : channel_count(image)) * channel_bits(image) / 8;
}

HELPER bool is_signed_normalised(descriptor image)
{
    return type_of(image) == CLK_SNORM_INT8 || type_of(image) == CLK_SNORM_INT16;
}

HELPER bool is_signed(descriptor image)
{
    return is_signed_normalised(image) || type_of(image) == CLK_SIGNED_INT8 ||
           type_of(image) == CLK_SIGNED_INT16 || type_of(image) == CLK_SIGNED_INT32;
}

HELPER bool is_srgb(descriptor image)
{
    return order_of(image) == CLK_sRGBA || order_of(image) == CLK_sBGRA;
}

/* The largest value of an integer channel. */
HELPER uint channel_limit(descriptor image)
{
    return UINT_MAX >> (32 - channel_bits(image) + is_signed(image));
}

/* A linear filter weighs what this returns, and scales once by the result of channel_unit. */
float4 __weft_decode_pixel(descriptor image, channels pixel);
channels __weft_encode_pixel(descriptor image, float4 colour);

HELPER float channel_unit(descriptor image)
{
    bool is_floating = type_of(image) == CLK_FLOAT || type_of(image) == CLK_HALF_FLOAT;
    return is_floating || is_srgb(image) || is_packed(image) ? 1 : 1.0f / channel_limit(image);
}

/* Between the order of memory and RGBA. `one` has the bits of an opaque alpha. */
uint4 __weft_to_rgba(descriptor image, channels pixel, uint one);
channels __weft_from_rgba(descriptor image, uint4 colour);

HELPER float4 to_colour(descriptor image, float4 values)
{
    return as_float4(__weft_to_rgba(image, as_uint4(values), as_uint(1.0f)));
}

HELPER float4 pixel_colour(descriptor image, channels pixel)
{
    return to_colour(image, __weft_decode_pixel(image, pixel) * channel_unit(image));
}

/* A pixel moves in one access, however many channels it has. */
channels __weft_load_pixel(descriptor image, const global uchar *address, bool is_inside);
void __weft_store_pixel(descriptor image, global uchar *address, channels pixel);

#endif
