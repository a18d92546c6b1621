/* Finding and filtering the pixels at a position. No position, however wild, leaves the image. */
#include "builtins/image/image.h"

HELPER uint address_mode(uint sampler)
{
    return sampler & WEFT_SAMPLER_ADDRESS_MASK;
}

HELPER global uchar *slice_start(descriptor level, int z)
{
    return (global uchar *)level->pixels + (uint)z * level->slice_pitch;
}

/* Work-items with whole coordinates mostly share a row, so this keeps x apart from the rest. */
HELPER global uchar *pixel_address(descriptor image, descriptor level, int3 at)
{
    return slice_start(level, at.z) + at.y * level->row_pitch + (long)at.x * pixel_size(image);
}

HELPER bool contains(descriptor level, int3 at, int axes)
{
    return ((uint)at.x < (uint)level->width) & (axes < 2 || (uint)at.y < (uint)level->height) &
           (axes < 3 || (uint)at.z < (uint)level->depth);
}

channels __weft_read_pixel(descriptor image, uint sampler, int3 at, int axes)
{
    if (address_mode(sampler) == CLK_ADDRESS_CLAMP_TO_EDGE) {
        at.x = confine(at.x, 0, image->width - 1);
        at.y = axes < 2 ? at.y : confine(at.y, 0, image->height - 1);
        at.z = axes < 3 ? at.z : confine(at.z, 0, image->depth - 1);
    } else if (!contains(image, at, axes)) {
        /* A branch, unlike a clamp, leaves neighbouring work-items' addresses contiguous. */
        return 0;
    }
    return __weft_load_pixel(image, pixel_address(image, image, at), true);
}

void __weft_write_pixel(descriptor image, descriptor level, int3 at, int axes, channels pixel)
{
    if (contains(level, at, axes))
        __weft_store_pixel(image, pixel_address(image, level, at), pixel);
}

/* A pixel's place on one axis. Its index is in range even where it stands for the border. */
struct tap {
    int index;
    bool is_inside;
    float weight;
};

struct taps {
    struct tap first, second;
};

HELPER struct tap fixed_tap(int index)
{
    return (struct tap){index, true, 1};
}

/* Work-items with floating coordinates mostly gather, which is quickest with a 32-bit index. */
HELPER channels load_tap(descriptor image, descriptor level, struct tap x, struct tap y,
                         struct tap z)
{
    uint size = pixel_size(image);
    int index = y.index * (int)(level->row_pitch / size) + x.index;
    return __weft_load_pixel(image, slice_start(level, z.index) + (long)index * size,
                             x.is_inside & y.is_inside & z.is_inside);
}

HELPER float unnormalise(uint sampler, float s, float size)
{
    if (!(sampler & WEFT_SAMPLER_NORMALIZED))
        return s;
    if (address_mode(sampler) == CLK_ADDRESS_REPEAT)
        s -= floor(s);
    else if (address_mode(sampler) == CLK_ADDRESS_MIRRORED_REPEAT)
        s = __builtin_fabsf(s - 2 * rint(0.5f * s));
    return s * size;
}

HELPER struct tap nearest_tap(uint sampler, float s, int size)
{
    float u = unnormalise(sampler, s, size);
    if (address_mode(sampler) == CLK_ADDRESS_REPEAT)
        u = u < size ? u : 0;
    bool is_inside = address_mode(sampler) != CLK_ADDRESS_CLAMP || ((u >= 0) & (u < size));
    return (struct tap){(int)confine(u, 0.0f, (float)(size - 1)), is_inside, 1};
}

channels __weft_sample_nearest(descriptor image, descriptor level, uint sampler, float3 at,
                               int layer, int axes)
{
    return load_tap(image, level, nearest_tap(sampler, at.x, level->width),
                    axes < 2 ? fixed_tap(0) : nearest_tap(sampler, at.y, level->height),
                    axes < 3 ? fixed_tap(layer) : nearest_tap(sampler, at.z, level->depth));
}

HELPER struct taps linear_taps(uint sampler, float s, int size)
{
    bool has_border = address_mode(sampler) == CLK_ADDRESS_CLAMP;
    int last = size - 1;
    float u = confine(unnormalise(sampler, s, size) - 0.5f, -1.0f, (float)size);
    float whole = floor(u), fraction = u - whole;
    int first = (int)whole, second = first + 1;
    struct taps taps = {
        {confine(first, 0, last), !has_border || (uint)first <= (uint)last, 1 - fraction},
        {second < last ? second : last, !has_border || (uint)second <= (uint)last, fraction}};
    if (address_mode(sampler) == CLK_ADDRESS_REPEAT) {
        taps.first.index = (uint)first < (uint)last ? first : last;
        taps.second.index = second > last ? 0 : second;
    }
    return taps;
}

HELPER float4 tap_values(descriptor image, descriptor level, struct tap x, struct tap y,
                         struct tap z)
{
    return __weft_decode_pixel(image, load_tap(image, level, x, y, z));
}

HELPER float4 weigh_row(descriptor image, descriptor level, struct taps x, struct tap y,
                        struct tap z, float4 sum)
{
    float weight = y.weight * z.weight;
    sum = mad(tap_values(image, level, x.first, y, z), x.first.weight * weight, sum);
    return mad(tap_values(image, level, x.second, y, z), x.second.weight * weight, sum);
}

/* Adding to this changes nothing, so the first addition folds away. */
#define EMPTY_SUM (float4)(-0.0f)

float4 __weft_filter_1(descriptor image, descriptor level, uint sampler, float3 at, int layer)
{
    struct taps x = linear_taps(sampler, at.x, level->width);
    struct tap z = {layer, true, channel_unit(image)};
    return weigh_row(image, level, x, fixed_tap(0), z, EMPTY_SUM);
}

float4 __weft_filter_2(descriptor image, descriptor level, uint sampler, float3 at, int layer)
{
    struct taps x = linear_taps(sampler, at.x, level->width);
    struct taps y = linear_taps(sampler, at.y, level->height);
    struct tap z = {layer, true, channel_unit(image)};
    return weigh_row(image, level, x, y.second, z,
                     weigh_row(image, level, x, y.first, z, EMPTY_SUM));
}

float4 __weft_filter_3(descriptor image, descriptor level, uint sampler, float3 at,
                       UNUSED int layer)
{
    struct taps x = linear_taps(sampler, at.x, level->width);
    struct taps y = linear_taps(sampler, at.y, level->height);
    struct taps z = linear_taps(sampler, at.z, level->depth);
    float4 sum = weigh_row(image, level, x, y.first, z.first, EMPTY_SUM);
    sum = weigh_row(image, level, x, y.second, z.first, sum);
    sum = weigh_row(image, level, x, y.first, z.second, sum);
    return weigh_row(image, level, x, y.second, z.second, sum) * channel_unit(image);
}
