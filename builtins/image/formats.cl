/* Pixels in memory, and the colours that they stand for. */
#include "builtins/image/image.h"

/* An application's own memory need not be aligned to a whole pixel. */
typedef ushort __attribute__((aligned(1))) pixel_2;
typedef uint __attribute__((aligned(1))) pixel_4;
typedef ulong __attribute__((aligned(1))) pixel_8;
typedef uint4 __attribute__((aligned(1))) pixel_16;

HELPER uint4 load_words(const global uchar *address, uint size)
{
    switch (size) {
    case 1: return (uint4)(*address, 0, 0, 0);
    case 2: return (uint4)(*(const global pixel_2 *)address, 0, 0, 0);
    case 4: return (uint4)(*(const global pixel_4 *)address, 0, 0, 0);
    case 8: {
        ulong both = *(const global pixel_8 *)address;
        return (uint4)((uint)both, (uint)(both >> 32), 0, 0);
    }
    default: return *(const global pixel_16 *)address;
    }
}

/* Where each channel starts in its word. */
HELPER uint4 channel_shifts(uint bits)
{
    return (uint4)(0, 1, 2, 3) * bits % 32;
}

/* The same for a packed type. The stencil lies below a depth of 24 bits, as in OpenGL. */
HELPER uint4 field_shifts(descriptor image)
{
    switch (type_of(image)) {
    case CLK_UNORM_SHORT_565: return (uint4)(11, 5, 0, 0);
    case CLK_UNORM_SHORT_555: return (uint4)(10, 5, 0, 0);
    case CLK_UNORM_INT_101010: return (uint4)(20, 10, 0, 0);
    case CLK_UNORM_INT_101010_2: return (uint4)(22, 12, 2, 0);
    case UNORM_INT_2_101010: return (uint4)(30, 20, 10, 0);
    default: return 8;
    }
}

/* Zero bits are the border colour in every format. */
channels __weft_load_pixel(descriptor image, const global uchar *address, bool is_inside)
{
    uint bits = channel_bits(image), spare = 32 - bits;
    uint4 words = load_words(address, pixel_size(image)) & -(uint)is_inside;
    if (is_packed(image))
        return words.xxxx >> field_shifts(image) & field_limits(image);
    uint4 at_top = (bits == 8    ? words.xxxx
                    : bits == 16 ? words.xxyy
                                 : words)
                   << (spare - channel_shifts(bits));
    return is_signed(image) ? as_uint4(as_int4(at_top) >> spare) : at_top >> spare;
}

/* Kernels cannot write a stencil, so it stays. */
HELPER void store_depth(descriptor image, global uchar *address, uint depth)
{
    *(global pixel_4 *)address = is_packed(image) ? depth << 8 | *address : depth;
}

HELPER uint pack_fields(descriptor image, channels pixel)
{
    uint4 parts = pixel << field_shifts(image);
    return parts.x | parts.y | parts.z | (order_of(image) == CLK_RGB ? 0 : parts.w);
}

void __weft_store_pixel(descriptor image, global uchar *address, channels pixel)
{
    if (order_of(image) == CLK_DEPTH_STENCIL) {
        store_depth(image, address, pixel.x);
        return;
    }
    uint bits = channel_bits(image);
    uint4 parts = (pixel & UINT_MAX >> (32 - bits)) << channel_shifts(bits);
    uint low = is_packed(image) ? pack_fields(image, pixel)
               : bits == 8      ? parts.x | parts.y | parts.z | parts.w
               : bits == 16     ? parts.x | parts.y
                                : parts.x;
    uint high = bits == 16 ? parts.z | parts.w : parts.y;
    switch (pixel_size(image)) {
    case 1: *address = low; break;
    case 2: *(global pixel_2 *)address = low; break;
    case 4: *(global pixel_4 *)address = low; break;
    case 8: *(global pixel_8 *)address = (ulong)high << 32 | low; break;
    default: *(global pixel_16 *)address = pixel;
    }
}

uint4 __weft_to_rgba(descriptor image, channels pixel, uint one)
{
    switch (order_of(image)) {
    case CLK_R:
    case CLK_DEPTH:
    case CLK_DEPTH_STENCIL: return (uint4)(pixel.x, 0, 0, one);
    case CLK_RGB: return (uint4)(pixel.xyz, one);
    case CLK_A: return (uint4)(0, 0, 0, pixel.x);
    case CLK_RG: return (uint4)(pixel.xy, 0, one);
    case CLK_RA: return (uint4)(pixel.x, 0, 0, pixel.y);
    case CLK_INTENSITY: return pixel.xxxx;
    case CLK_LUMINANCE: return (uint4)(pixel.xxx, one);
    case CLK_BGRA:
    case CLK_sBGRA: return pixel.zyxw;
    case CLK_ARGB: return pixel.yzwx;
    case CLK_ABGR: return pixel.wzyx;
    default: return pixel;
    }
}

channels __weft_from_rgba(descriptor image, uint4 colour)
{
    switch (order_of(image)) {
    case CLK_A: return colour.wwww;
    case CLK_RA: return colour.xwww;
    case CLK_BGRA:
    case CLK_sBGRA: return colour.zyxw;
    case CLK_ARGB: return colour.wxyz;
    case CLK_ABGR: return colour.wzyx;
    default: return colour;
    }
}

/* From a code of 0 to 255. The power 2.4 is a square times a polynomial in the square root, fitted
 * to a relative error of 3e-5, which is a hundredth of what is allowed. */
HELPER float3 srgb_to_linear(float3 code)
{
    float3 base = code + 0.055f * 255;
    float3 root = __builtin_elementwise_sqrt(base);
    float3 fit = 1.07522153e-12f * root - 7.35318556e-11f;
    fit = (fit * root + 2.16709407e-9f) * root - 3.90506101e-8f;
    fit = (fit * root + 1.115251e-6f) * root + 5.13514046e-7f;
    float3 curve = fit * base * base;
    return code < 11 ? code * (1 / (255 * 12.92f)) : code < 255 ? curve : 1;
}

/* From 0 to 1, to within 0.03 of a code. The polynomial is in the fourth root. */
HELPER float3 linear_to_srgb(float3 linear)
{
    float3 root = __builtin_elementwise_sqrt(__builtin_elementwise_sqrt(linear));
    float3 curve = (19.778697f * root - 82.836677f) * root + 283.57845f;
    curve = (curve * root + 51.126301f) * root - 16.632865f;
    return linear < 0.0031308f ? linear * (255 * 12.92f) : curve;
}

float4 __weft_decode_pixel(descriptor image, channels pixel)
{
    if (type_of(image) == CLK_FLOAT)
        return as_float4(pixel);
    if (type_of(image) == CLK_HALF_FLOAT)
        return convert_float4(as_half4(__builtin_convertvector(pixel, ushort4)));
    int4 codes = as_int4(pixel);
    if (is_signed_normalised(image))
        codes = __builtin_elementwise_max(codes, (int4)(-(int)channel_limit(image)));
    float4 values = __builtin_convertvector(codes, float4);
    if (is_packed(image))
        return values * (1 / __builtin_convertvector(field_limits(image), float4));
    return is_srgb(image) ? (float4)(srgb_to_linear(values.xyz), values.w * (1.0f / 255)) : values;
}

channels __weft_encode_pixel(descriptor image, float4 colour)
{
    if (type_of(image) == CLK_FLOAT)
        return as_uint4(colour);
    if (type_of(image) == CLK_HALF_FLOAT)
        return __builtin_convertvector(as_ushort4(convert_half4(colour)), uint4);
    float4 inside = is_signed_normalised(image)
                        ? confine(colour == colour ? colour : 0, (float4)-1, (float4)1)
                        : confine(colour, (float4)0, (float4)1);
    if (is_packed(image)) {
        float4 scaled = inside * __builtin_convertvector(field_limits(image), float4);
        return as_uint4(__builtin_convertvector(rint(scaled), int4));
    }
    float4 codes = inside * (float)channel_limit(image);
    if (is_srgb(image))
        codes.xyz = linear_to_srgb(inside.xyz);
    return as_uint4(round_small(codes));
}
