/* The image functions, for each type of image and each way to access it. */
#include "builtins/image/functions.h"

#define NEAREST(axes, position, layer) \
    __weft_sample_nearest(IMAGE, IMAGE, SAMPLER, (float3)position, layer, axes)

/* `part` is what is returned of the four channels. */
#define READ(R, suffix, part, Image, axes, n, position, layer)                                \
    BUILTIN R read_image##suffix(Image image, int##n at)                                      \
    {                                                                                         \
        int3 whole = WHOLE_POSITION(position, layer);                                         \
        return result##suffix(IMAGE, __weft_read_pixel(IMAGE, CLK_ADDRESS_NONE, whole, axes)) \
            .part;                                                                            \
    }

#define SAMPLE_WHOLE(R, suffix, part, Image, axes, n, position, layer)                     \
    BUILTIN R read_image##suffix(Image image, sampler_t sampler, int##n at)                \
    {                                                                                      \
        int3 whole = WHOLE_POSITION(position, layer);                                      \
        return result##suffix(IMAGE, __weft_read_pixel(IMAGE, SAMPLER, whole, axes)).part; \
    }

#define SAMPLE_NEAREST(R, suffix, Image, axes, n, position, layer)            \
    BUILTIN R read_image##suffix(Image image, sampler_t sampler, float##n at) \
    {                                                                         \
        return result##suffix(IMAGE, NEAREST(axes, position, layer));         \
    }

#define SAMPLE_FILTERED(R, part, Image, axes, n, position, layer)                              \
    BUILTIN R read_imagef(Image image, sampler_t sampler, float##n at)                         \
    {                                                                                          \
        if (!(SAMPLER & WEFT_SAMPLER_LINEAR))                                                  \
            return resultf(IMAGE, NEAREST(axes, position, layer)).part;                        \
        return to_colour(IMAGE,                                                                \
                         __weft_filter_##axes(IMAGE, IMAGE, SAMPLER, (float3)position, layer)) \
            .part;                                                                             \
    }

#define SAMPLE_HALF(Image, axes, n, ...)                                   \
    BUILTIN half4 read_imageh(Image image, sampler_t sampler, float##n at) \
    {                                                                      \
        return convert_half4(read_imagef(image, sampler, at));             \
    }

#define WRITE(R, suffix, part, Image, axes, n, position, layer)                 \
    BUILTIN void write_image##suffix(Image image, int##n at, R colour)          \
    {                                                                           \
        __weft_write_pixel(IMAGE, IMAGE, WHOLE_POSITION(position, layer), axes, \
                           to_pixel(IMAGE, colour));                            \
    }

#define FOR_COLOURS(M, ...)         \
    M(float4, f, xyzw, __VA_ARGS__) \
    M(half4, h, xyzw, __VA_ARGS__)  \
    M(int4, i, xyzw, __VA_ARGS__)   \
    M(uint4, ui, xyzw, __VA_ARGS__)
#define FOR_DEPTH(M, ...) M(float, f, x, __VA_ARGS__)

#define UNSAMPLED(Image, FOR_RESULTS, ...)                             \
    FOR_ACCESSES(DESCRIPTOR_OF, Image)                                 \
    FOR_ACCESSES(QUERY, Image, int, width, IMAGE->width)               \
    FOR_ACCESSES(QUERY, Image, int, channel_order, order_of(IMAGE))    \
    FOR_ACCESSES(QUERY, Image, int, channel_data_type, type_of(IMAGE)) \
    FOR_RESULTS(READ, read_only Image, __VA_ARGS__)                    \
    FOR_RESULTS(READ, read_write Image, __VA_ARGS__)                   \
    FOR_RESULTS(WRITE, write_only Image, __VA_ARGS__)                  \
    FOR_RESULTS(WRITE, read_write Image, __VA_ARGS__)

#define COLOUR_IMAGE(Image, shape)              \
    UNSAMPLED(Image, FOR_COLOURS, shape)        \
    FOR_COLOURS(SAMPLE_WHOLE, Image, shape)     \
    SAMPLE_FILTERED(float4, xyzw, Image, shape) \
    SAMPLE_NEAREST(int4, i, Image, shape)       \
    SAMPLE_NEAREST(uint4, ui, Image, shape)     \
    SAMPLE_HALF(Image, shape)

#define DEPTH_IMAGE(Image, shape)         \
    UNSAMPLED(Image, FOR_DEPTH, shape)    \
    FOR_DEPTH(SAMPLE_WHOLE, Image, shape) \
    SAMPLE_FILTERED(float, x, Image, shape)

UNSAMPLED(image1d_buffer_t, FOR_COLOURS, LINE)
COLOUR_IMAGE(image1d_t, LINE)
COLOUR_IMAGE(image1d_array_t, LINES)
COLOUR_IMAGE(image2d_t, PLANE)
COLOUR_IMAGE(image2d_array_t, PLANES)
COLOUR_IMAGE(image3d_t, VOLUME)
DEPTH_IMAGE(image2d_depth_t, PLANE)
DEPTH_IMAGE(image2d_array_depth_t, PLANES)

#define PLANE_QUERIES(Image)                               \
    FOR_ACCESSES(QUERY, Image, int, height, IMAGE->height) \
    FOR_ACCESSES(QUERY, Image, int2, dim, (int2)(IMAGE->width, IMAGE->height))
PLANE_QUERIES(image2d_t)
PLANE_QUERIES(image2d_array_t)
PLANE_QUERIES(image2d_depth_t)
PLANE_QUERIES(image2d_array_depth_t)

FOR_ACCESSES(QUERY, image3d_t, int, height, IMAGE->height)
FOR_ACCESSES(QUERY, image3d_t, int, depth, IMAGE->depth)
FOR_ACCESSES(QUERY, image3d_t, int4, dim, (int4)(IMAGE->width, IMAGE->height, IMAGE->depth, 0))

FOR_ACCESSES(QUERY, image1d_array_t, size_t, array_size, IMAGE->layers)
FOR_ACCESSES(QUERY, image2d_array_t, size_t, array_size, IMAGE->layers)
FOR_ACCESSES(QUERY, image2d_array_depth_t, size_t, array_size, IMAGE->layers)
