/* The functions of cl_khr_mipmap_image and cl_khr_mipmap_image_writes. Levels are chosen as in
 * section 8.14 of the OpenGL 4.6 specification. */
#include "builtins/image/functions.h"

HELPER descriptor level_at(descriptor image, int index)
{
    return (descriptor)image->levels + index;
}

/* Within the sampler's limits, and then within the image's levels. */
HELPER float confine_lod(descriptor image, ulong sampler, float lod)
{
    float least = (ushort)(sampler >> WEFT_SAMPLER_LOD_MIN_SHIFT);
    float most = (ushort)(~sampler >> WEFT_SAMPLER_LOD_MAX_SHIFT);
    lod = confine(lod, least / WEFT_SAMPLER_LOD_STEPS, most / WEFT_SAMPLER_LOD_STEPS);
    return confine(lod, 0.0f, (float)(image->level_count - 1));
}

HELPER descriptor nearest_level(descriptor image, ulong sampler, float lod)
{
    return level_at(image, (int)ceil(confine_lod(image, sampler, lod) - 0.5f));
}

/* The gradients are of normalised coordinates, and are 0 on the axes that the image lacks. */
HELPER float gradient_lod(descriptor image, float3 along_x, float3 along_y)
{
    float3 size = (float3)(image->width, image->height, image->depth);
    along_x *= size;
    along_y *= size;
    return 0.5f * log2(fmax(dot(along_x, along_x), dot(along_y, along_y)));
}

HELPER float4 sample_level(descriptor image, descriptor level, uint sampler, float3 at, int layer,
                           int axes)
{
    if (!(sampler & WEFT_SAMPLER_LINEAR))
        return resultf(image, __weft_sample_nearest(image, level, sampler, at, layer, axes));
    return to_colour(image, axes == 1   ? __weft_filter_1(image, level, sampler, at, layer)
                            : axes == 2 ? __weft_filter_2(image, level, sampler, at, layer)
                                        : __weft_filter_3(image, level, sampler, at, layer));
}

float4 __weft_sample_levels(descriptor image, ulong sampler, float3 at, int layer, int axes,
                            float lod)
{
    if (!(sampler & WEFT_SAMPLER_MIP_LINEAR))
        return sample_level(image, nearest_level(image, sampler, lod), sampler, at, layer, axes);
    lod = confine_lod(image, sampler, lod);
    int index = (int)lod;
    float weight = lod - index;
    float4 colour = sample_level(image, level_at(image, index), sampler, at, layer, axes);
    /* The last level has no next one, and a weight of 0 would make NaN of an infinite pixel. */
    if (weight > 0)
        colour = mad(sample_level(image, level_at(image, index + 1), sampler, at, layer, axes),
                     weight, colour * (1 - weight));
    return colour;
}

/* A gradient's type, and its three axes. */
#define GRADIENT_1 float
#define GRADIENT_2 float2
#define GRADIENT_3 float4
#define AXES_1(gradient) (float3)(gradient, 0, 0)
#define AXES_2(gradient) (float3)(gradient, 0)
#define AXES_3(gradient) gradient.xyz

#define SAMPLE_GRADIENTS(R, suffix, Image, axes, n)                                               \
    BUILTIN R read_image##suffix(Image image, sampler_t sampler, float##n at,                     \
                                 GRADIENT_##axes along_x, GRADIENT_##axes along_y)                \
    {                                                                                             \
        return read_image##suffix(                                                                \
            image, sampler, at, gradient_lod(IMAGE, AXES_##axes(along_x), AXES_##axes(along_y))); \
    }

#define SAMPLE_REALS(Image, R, part, axes, n, position, layer)                                  \
    BUILTIN R read_imagef(Image image, sampler_t sampler, float##n at, float lod)               \
    {                                                                                           \
        return __weft_sample_levels(IMAGE, __weft_cast(sampler), (float3)position, layer, axes, \
                                    lod)                                                        \
            .part;                                                                              \
    }                                                                                           \
    SAMPLE_GRADIENTS(R, f, Image, axes, n)

#define SAMPLE_INTEGERS(Image, R, suffix, axes, n, position, layer)                              \
    BUILTIN R read_image##suffix(Image image, sampler_t sampler, float##n at, float lod)         \
    {                                                                                            \
        descriptor level = nearest_level(IMAGE, __weft_cast(sampler), lod);                      \
        return result##suffix(                                                                   \
            IMAGE, __weft_sample_nearest(IMAGE, level, SAMPLER, (float3)position, layer, axes)); \
    }                                                                                            \
    SAMPLE_GRADIENTS(R, suffix, Image, axes, n)

/* A write to a level that the image lacks is dropped. */
#define WRITE(Image, R, suffix, axes, n, position, layer)                                          \
    BUILTIN void write_image##suffix(Image image, int##n at, int lod, R colour)                    \
    {                                                                                              \
        if ((uint)lod < (uint)IMAGE->level_count)                                                  \
            __weft_write_pixel(IMAGE, level_at(IMAGE, lod), WHOLE_POSITION(position, layer), axes, \
                               to_pixel(IMAGE, colour));                                           \
    }

/* These two are for SPIR-V, and stored program binaries call them by name. See integers.cl. */
#define READ_LEVEL(Image, R, suffix, part, axes, n, position, layer)                          \
    BUILTIN R __weft_read_level##suffix(Image image, int##n at, int lod)                      \
    {                                                                                         \
        descriptor level = level_at(IMAGE, confine(lod, 0, IMAGE->level_count - 1));          \
        int3 whole = WHOLE_POSITION(position, layer);                                         \
        return result##suffix(IMAGE, __weft_read_pixel(level, CLK_ADDRESS_NONE, whole, axes)) \
            .part;                                                                            \
    }

#define WRITE_INTEGERS(Image, axes, n, ...)                                           \
    BUILTIN void __weft_write_integers(Image image, int##n at, int lod, uint4 colour) \
    {                                                                                 \
        if (is_signed(IMAGE))                                                         \
            write_imagei(image, at, lod, as_int4(colour));                            \
        else                                                                          \
            write_imageui(image, at, lod, colour);                                    \
    }

#define ANY_IMAGE(Image, R, part, ...)                                  \
    FOR_ACCESSES(DESCRIPTOR_OF, Image)                                  \
    FOR_ACCESSES(QUERY, Image, int, num_mip_levels, IMAGE->level_count) \
    SAMPLE_REALS(read_only Image, R, part, __VA_ARGS__)                 \
    READ_LEVEL(read_only Image, R, f, part, __VA_ARGS__)                \
    WRITE(write_only Image, R, f, __VA_ARGS__)

#define COLOUR_IMAGE(Image, ...)                             \
    ANY_IMAGE(Image, float4, xyzw, __VA_ARGS__)              \
    SAMPLE_INTEGERS(read_only Image, int4, i, __VA_ARGS__)   \
    SAMPLE_INTEGERS(read_only Image, uint4, ui, __VA_ARGS__) \
    WRITE(write_only Image, int4, i, __VA_ARGS__)            \
    WRITE(write_only Image, uint4, ui, __VA_ARGS__)          \
    READ_LEVEL(read_only Image, int4, i, xyzw, __VA_ARGS__)  \
    WRITE_INTEGERS(write_only Image, __VA_ARGS__)

COLOUR_IMAGE(image1d_t, LINE)
COLOUR_IMAGE(image1d_array_t, LINES)
COLOUR_IMAGE(image2d_t, PLANE)
COLOUR_IMAGE(image2d_array_t, PLANES)
COLOUR_IMAGE(image3d_t, VOLUME)
ANY_IMAGE(image2d_depth_t, float, x, PLANE)
ANY_IMAGE(image2d_array_depth_t, float, x, PLANES)
