/* cl_amd_media_ops and cl_amd_media_ops2. */
#include "builtins/families.h"

HELPER uint byte_of(uint x, uint index)
{
    return x >> 8 * index & 0xff;
}

BUILTIN uint amd_pack(float4 x)
{
    uint4 bytes = (convert_uint4(x) & 0xff) << (uint4)(0, 8, 16, 24);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

#define UNPACK(index) FORMULA(float, amd_unpack##index, (uint x), (int)byte_of(x, index))
UNPACK(0)
UNPACK(1)
UNPACK(2)
UNPACK(3)

FORMULA(uint, amd_bitalign, (uint high, uint low, uint bits),
        __builtin_elementwise_fshr(high, low, bits))
FORMULA(uint, amd_bytealign, (uint high, uint low, uint bytes),
        __builtin_elementwise_fshr(high, low, 8 * bytes))

/* The mean of each pair of bytes. An odd sum is rounded up where `up` is odd too. */
ELEMENTWISE uint amd_lerp(uint x, uint y, uint up)
{
    uint different = x ^ y;
    return (x & y) + (different >> 1 & 0x7f7f7f7f) + (different & up & 0x01010101);
}

HELPER uint byte_distance(uint x, uint y, uint index, bool skips_zeros)
{
    return skips_zeros && !byte_of(y, index) ? 0 : abs_diff(byte_of(x, index), byte_of(y, index));
}

HELPER uint byte_distances(uint x, uint y, bool skips_zeros)
{
    return byte_distance(x, y, 0, skips_zeros) + byte_distance(x, y, 1, skips_zeros) +
           byte_distance(x, y, 2, skips_zeros) + byte_distance(x, y, 3, skips_zeros);
}

FORMULA(uint, amd_sad, (uint x, uint y, uint sum), sum + byte_distances(x, y, false))
FORMULA(uint, amd_msad, (uint x, uint y, uint sum), sum + byte_distances(x, y, true))
FORMULA(uint, amd_sadhi, (uint x, uint y, uint sum), sum + (byte_distances(x, y, false) << 16))
FORMULA(uint, amd_sadw, (uint x, uint y, uint sum),
        sum + abs_diff(x & 0xffff, y & 0xffff) + abs_diff(x >> 16, y >> 16))
FORMULA(uint, amd_sadd, (uint x, uint y, uint sum), sum + abs_diff(x, y))

BUILTIN uint amd_sad4(uint4 x, uint4 y, uint sum)
{
    return amd_sad(x.x, y.x, amd_sad(x.y, y.y, amd_sad(x.z, y.z, amd_sad(x.w, y.w, sum))));
}

/* Slides a window of four bytes along x, with a sum of 16 bits for each of its four places. */
HELPER ulong sliding_distances(ulong x, uint y, ulong sums, bool skips_zeros)
{
    ulong result = 0;
#pragma unroll
    for (uint i = 0; i < 4; i++) {
        ushort sum = (sums >> 16 * i) + byte_distances((uint)(x >> 8 * i), y, skips_zeros);
        result |= (ulong)sum << 16 * i;
    }
    return result;
}

FORMULA(ulong, amd_qsad, (ulong x, uint y, ulong sums), sliding_distances(x, y, sums, false))
FORMULA(ulong, amd_mqsad, (ulong x, uint y, ulong sums), sliding_distances(x, y, sums, true))

/* OpenCL C's shifts already take their counts modulo 32, as these functions do. */
FORMULA(uint, amd_bfm, (uint width, uint offset), ((1u << width) - 1) << offset)
FORMULA(uint, amd_bfe, (uint x, uint offset, uint width), x >> offset & amd_bfm(width, 0u))
FORMULA(int, amd_bfe, (int x, uint offset, uint width),
        width % 32 ? (int)((uint)(x >> offset) << -width) >> -width : 0)

#define OF_THREE(T, least, greatest)                                   \
    FORMULA(T, amd_min3, (T x, T y, T z), least(least(x, y), z))       \
    FORMULA(T, amd_max3, (T x, T y, T z), greatest(greatest(x, y), z)) \
    FORMULA(T, amd_median3, (T x, T y, T z), greatest(least(x, y), least(greatest(x, y), z)))
OF_THREE(int, min, max)
OF_THREE(uint, min, max)
OF_THREE(float, fmin, fmax)
