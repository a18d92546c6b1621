/* What the image functions with and without mipmaps are made from. */
#ifndef WEFT_BUILTINS_IMAGE_FUNCTIONS_H
#define WEFT_BUILTINS_IMAGE_FUNCTIONS_H

#include "builtins/image/image.h"

BUILTIN WEFT_PURE ulong __weft_cast(sampler_t sampler);

#define IMAGE __weft_cast(image)
#define SAMPLER (uint) __weft_cast(sampler)

HELPER int layer_at(descriptor image, int coordinate)
{
    return confine(coordinate, 0, image->layers - 1);
}

HELPER int layer_at(descriptor image, float coordinate)
{
    return round_small(confine(coordinate, 0.0f, (float)(image->layers - 1)));
}

/* A shape is how many axes it has, how many coordinates, and how they give a position and layer. */
#define LINE 1, , (at, 0, 0), 0
#define LINES 1, 2, (at.x, 0, 0), layer_at(IMAGE, at.y)
#define PLANE 2, 2, (at, 0), 0
#define PLANES 2, 4, (at.xy, 0), layer_at(IMAGE, at.z)
#define VOLUME 3, 4, (at.xyz), 0

/* How the functions with each suffix see pixels. Depth images have only the first channel. */
HELPER float4 resultf(descriptor image, channels pixel)
{
    return pixel_colour(image, pixel);
}

HELPER uint4 resultui(descriptor image, channels pixel)
{
    return __weft_to_rgba(image, pixel, 1);
}

HELPER int4 resulti(descriptor image, channels pixel)
{
    return as_int4(resultui(image, pixel));
}

HELPER half4 resulth(descriptor image, channels pixel)
{
    return convert_half4(resultf(image, pixel));
}

HELPER channels to_pixel(descriptor image, float4 colour)
{
    return __weft_encode_pixel(image, as_float4(__weft_from_rgba(image, as_uint4(colour))));
}

HELPER channels to_pixel(descriptor image, float depth)
{
    return to_pixel(image, (float4)depth);
}

HELPER channels to_pixel(descriptor image, half4 colour)
{
    return to_pixel(image, convert_float4(colour));
}

HELPER channels to_pixel(descriptor image, uint4 colour)
{
    return __weft_from_rgba(image, __builtin_elementwise_min(colour, (uint4)channel_limit(image)));
}

HELPER channels to_pixel(descriptor image, int4 colour)
{
    int4 high = channel_limit(image);
    colour = __builtin_elementwise_min(__builtin_elementwise_max(colour, ~high), high);
    return __weft_from_rgba(image, as_uint4(colour));
}

#define WHOLE_POSITION(position, layer) ((int3)position + (int3)(0, 0, layer))

#define FOR_ACCESSES(M, Image, ...)    \
    M(read_only Image, ##__VA_ARGS__)  \
    M(write_only Image, ##__VA_ARGS__) \
    M(read_write Image, ##__VA_ARGS__)

#define QUERY(Image, R, name, value)        \
    BUILTIN R get_image_##name(Image image) \
    {                                       \
        return value;                       \
    }

#endif
