#include "runtime/memory/pixel.h"

#include "runtime/core/device.h"

#include <CL/cl_half.h>
#include <math.h>
#include <string.h>

enum meaning { UNORM, SNORM, UNSIGNED, SIGNED, HALF, FLOAT, PACKED };

struct channel_type {
    cl_channel_type name;
    enum meaning meaning;
    unsigned bytes;        /* of a channel, or of a whole packed pixel */
    unsigned char bits[4]; /* of a packed pixel's channels, the most significant first */
};

static const struct channel_type types[] = {
    {CL_SNORM_INT8, SNORM, 1, {0}},
    {CL_SNORM_INT16, SNORM, 2, {0}},
    {CL_UNORM_INT8, UNORM, 1, {0}},
    {CL_UNORM_INT16, UNORM, 2, {0}},
    {CL_SIGNED_INT8, SIGNED, 1, {0}},
    {CL_SIGNED_INT16, SIGNED, 2, {0}},
    {CL_SIGNED_INT32, SIGNED, 4, {0}},
    {CL_UNSIGNED_INT8, UNSIGNED, 1, {0}},
    {CL_UNSIGNED_INT16, UNSIGNED, 2, {0}},
    {CL_UNSIGNED_INT32, UNSIGNED, 4, {0}},
    {CL_HALF_FLOAT, HALF, 2, {0}},
    {CL_FLOAT, FLOAT, 4, {0}},
    {CL_UNORM_SHORT_565, PACKED, 2, {5, 6, 5}},
    {CL_UNORM_SHORT_555, PACKED, 2, {5, 5, 5}},
    {CL_UNORM_INT_101010, PACKED, 4, {10, 10, 10}},
    {CL_UNORM_INT_101010_2, PACKED, 4, {10, 10, 10, 2}},
    {CL_UNORM_INT_2_101010_EXT, PACKED, 4, {2, 10, 10, 10}},
    {CL_UNORM_INT24, PACKED, 4, {24, 8}},
};

/* Sets of channel types. */
#define TYPE(name) (1u << ((name) - CL_SNORM_INT8))
#define BYTES \
    (TYPE(CL_SNORM_INT8) | TYPE(CL_UNORM_INT8) | TYPE(CL_SIGNED_INT8) | TYPE(CL_UNSIGNED_INT8))
#define REALS                                                                                  \
    (TYPE(CL_SNORM_INT8) | TYPE(CL_UNORM_INT8) | TYPE(CL_SNORM_INT16) | TYPE(CL_UNORM_INT16) | \
     TYPE(CL_HALF_FLOAT) | TYPE(CL_FLOAT))
#define PLAIN                                                                        \
    (REALS | TYPE(CL_SIGNED_INT8) | TYPE(CL_UNSIGNED_INT8) | TYPE(CL_SIGNED_INT16) | \
     TYPE(CL_UNSIGNED_INT16) | TYPE(CL_SIGNED_INT32) | TYPE(CL_UNSIGNED_INT32))
#define PACKED_RGB (TYPE(CL_UNORM_SHORT_565) | TYPE(CL_UNORM_SHORT_555) | TYPE(CL_UNORM_INT_101010))
#define DEPTHS (TYPE(CL_UNORM_INT16) | TYPE(CL_FLOAT))
#define DEPTHS_WITH_STENCIL (TYPE(CL_UNORM_INT24) | TYPE(CL_FLOAT))
#define PACKED_RGBA TYPE(CL_UNORM_INT_101010_2)
#define PACKED_ABGR TYPE(CL_UNORM_INT_2_101010_EXT)

struct channel_order {
    cl_channel_order name;
    const char *layout; /* the colour's components as they lie in memory */
    unsigned legal, supported;
    bool is_srgb;
};

static const struct channel_order orders[] = {
    {CL_R, "r", PLAIN, PLAIN, false},
    {CL_A, "a", PLAIN, PLAIN, false},
    {CL_RG, "rg", PLAIN, PLAIN, false},
    {CL_RA, "ra", PLAIN, PLAIN, false},
    {CL_RGBA, "rgba", PLAIN | PACKED_RGBA, PLAIN | PACKED_RGBA, false},
    {CL_BGRA, "bgra", PLAIN, BYTES, false},
    {CL_ARGB, "argb", PLAIN, BYTES, false},
    {CL_ABGR, "abgr", PLAIN | PACKED_ABGR, BYTES | PACKED_ABGR, false},
    {CL_INTENSITY, "r", REALS, REALS, false},
    {CL_LUMINANCE, "r", REALS, REALS, false},
    {CL_DEPTH, "r", DEPTHS, DEPTHS, false},
    {CL_DEPTH_STENCIL, "rx", DEPTHS_WITH_STENCIL, DEPTHS_WITH_STENCIL, false},
    {CL_sRGBA, "rgba", TYPE(CL_UNORM_INT8), TYPE(CL_UNORM_INT8), true},
    {CL_sBGRA, "bgra", TYPE(CL_UNORM_INT8), TYPE(CL_UNORM_INT8), true},
    {CL_sRGB, "rgb", TYPE(CL_UNORM_INT8), 0, true},
    {CL_sRGBx, "rgbx", TYPE(CL_UNORM_INT8), 0, true},
    {CL_Rx, "rx", PLAIN, 0, false},
    {CL_RGx, "rgx", PLAIN, 0, false},
    {CL_RGB, "rgb", PLAIN | PACKED_RGB, PACKED_RGB, false},
    {CL_RGBx, "rgbx", PLAIN | PACKED_RGB, 0, false},
};

static const struct channel_type *type_of(const cl_image_format *format)
{
    for (size_t i = 0; i < WEFT_COUNT(types); i++)
        if (types[i].name == format->image_channel_data_type)
            return &types[i];
    return NULL;
}

static const struct channel_order *order_of(const cl_image_format *format)
{
    for (size_t i = 0; i < WEFT_COUNT(orders); i++)
        if (orders[i].name == format->image_channel_order)
            return &orders[i];
    return NULL;
}

size_t weft_pixel_bytes(const cl_image_format *format)
{
    const struct channel_type *type = type_of(format);
    const struct channel_order *order = order_of(format);
    if (!type || !order || !(order->legal & TYPE(type->name)))
        return 0;
    return type->meaning == PACKED ? type->bytes : type->bytes * strlen(order->layout);
}

bool weft_format_is_supported(const cl_image_format *format, cl_mem_object_type image_type)
{
    const struct channel_type *type = type_of(format);
    const struct channel_order *order = order_of(format);
    if (!type || !order || !(order->supported & TYPE(type->name)))
        return false;
    if (type->name == CL_UNORM_INT_2_101010_EXT)
        return weft_has_feature(WEFT_cl_ext_image_unorm_int_2_101010);
    /* OpenCL C has depth images of these two kinds only. */
    return (order->name != CL_DEPTH && order->name != CL_DEPTH_STENCIL) ||
           (weft_has_feature(WEFT_cl_khr_depth_images) &&
            (image_type == CL_MEM_OBJECT_IMAGE2D || image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY));
}

cl_uint weft_supported_formats(cl_mem_object_type image_type,
                               cl_image_format formats[WEFT_MAX_FORMATS])
{
    cl_uint count = 0;
    for (size_t order = 0; order < WEFT_COUNT(orders); order++) {
        for (size_t type = 0; type < WEFT_COUNT(types); type++) {
            cl_image_format format = {orders[order].name, types[type].name};
            if (weft_format_is_supported(&format, image_type))
                formats[count++] = format;
        }
    }
    return count;
}

/* To nearest even, whatever rounding mode the application has set. NaN becomes 0. */
static int64_t quantise(double value, double least, double scale)
{
    if (isnan(value))
        return 0;
    double scaled = (value < least ? least : value > 1 ? 1 : value) * scale;
    /* Kernels scale in single precision, and a fill should give what they would write. */
    scaled = (float)scaled;
    int64_t below = (int64_t)floor(scaled);
    double fraction = scaled - (double)below;
    return below + (fraction > 0.5 || (fraction == 0.5 && below % 2));
}

static double to_srgb(double linear)
{
    return linear > 0.0031308 ? 1.055 * pow(linear, 1 / 2.4) - 0.055 : 12.92 * linear;
}

/* The channel is the result's low bytes. */
static int64_t encode_channel(const struct channel_type *type, size_t index, uint32_t bits,
                              bool is_srgb)
{
    float real;
    memcpy(&real, &bits, sizeof real);
    int64_t most = (INT64_C(1) << 8 * type->bytes) - 1, most_signed = most / 2;
    int64_t integer = (int32_t)bits;
    switch (type->meaning) {
    case UNORM: return quantise(is_srgb ? to_srgb(real) : real, 0, (double)most);
    case SNORM: return quantise(real, -1, (double)most_signed);
    case UNSIGNED: return bits < most ? bits : most;
    case SIGNED:
        return integer > most_signed    ? most_signed
               : integer < ~most_signed ? ~most_signed
                                        : integer;
    case PACKED: return quantise(real, 0, (1 << type->bits[index]) - 1);
    case HALF: return cl_half_from_float(real, CL_HALF_RTE);
    default: return bits;
    }
}

void weft_pixel_encode(const cl_image_format *format, const void *colour, char *pixel)
{
    static const char components[] = "rgba";
    const struct channel_type *type = type_of(format);
    const struct channel_order *order = order_of(format);
    if (!type || !order)
        return;
    uint32_t packed = 0;
    for (size_t i = 0; order->layout[i]; i++) {
        /* One at a time, because a depth is a single float. */
        uint32_t bits;
        size_t component = (size_t)(strchr(components, order->layout[i]) - components);
        memcpy(&bits, (const char *)colour + component * sizeof bits, sizeof bits);
        int64_t channel = encode_channel(type, i, bits, order->is_srgb && order->layout[i] != 'a');
        if (type->meaning == PACKED)
            packed = packed << type->bits[i] | (uint32_t)channel;
        else
            memcpy(pixel + i * type->bytes, &channel, type->bytes);
    }
    if (type->meaning == PACKED)
        memcpy(pixel, &packed, type->bytes);
}
