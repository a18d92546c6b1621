/* The functions of the extensions that Clang does not declare. */
#pragma clang system_header

#define __WEFT_BUILTIN __attribute__((overloadable, convergent))

#ifdef cl_intel_subgroups

#define __WEFT_SHUFFLES(T)                                     \
    __WEFT_BUILTIN T intel_sub_group_shuffle(T, uint);         \
    __WEFT_BUILTIN T intel_sub_group_shuffle_down(T, T, uint); \
    __WEFT_BUILTIN T intel_sub_group_shuffle_up(T, T, uint);   \
    __WEFT_BUILTIN T intel_sub_group_shuffle_xor(T, uint);
#define __WEFT_SHUFFLES_OF_WIDTH(n) \
    __WEFT_SHUFFLES(int##n)         \
    __WEFT_SHUFFLES(uint##n)        \
    __WEFT_SHUFFLES(float##n)

__WEFT_SHUFFLES_OF_WIDTH()
__WEFT_SHUFFLES_OF_WIDTH(2)
__WEFT_SHUFFLES_OF_WIDTH(3)
__WEFT_SHUFFLES_OF_WIDTH(4)
__WEFT_SHUFFLES_OF_WIDTH(8)
__WEFT_SHUFFLES_OF_WIDTH(16)
__WEFT_SHUFFLES(long)
__WEFT_SHUFFLES(ulong)
#ifdef cl_khr_fp64
__WEFT_SHUFFLES(double)
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__WEFT_SHUFFLES(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif

#define __WEFT_READ(n, ...) __WEFT_BUILTIN uint##n intel_sub_group_block_read##n(__VA_ARGS__);
#define __WEFT_WRITE(n, ...) \
    __WEFT_BUILTIN void intel_sub_group_block_write##n(__VA_ARGS__, uint##n);
#define __WEFT_BLOCKS(M, ...) M(, __VA_ARGS__) M(2, __VA_ARGS__) M(4, __VA_ARGS__) M(8, __VA_ARGS__)

__WEFT_BLOCKS(__WEFT_READ, const __global uint *)
__WEFT_BLOCKS(__WEFT_WRITE, __global uint *)
#ifdef __IMAGE_SUPPORT__
__WEFT_BLOCKS(__WEFT_READ, __read_only image2d_t, int2)
__WEFT_BLOCKS(__WEFT_WRITE, __write_only image2d_t, int2)
#endif
#ifdef __opencl_c_read_write_images
__WEFT_BLOCKS(__WEFT_READ, __read_write image2d_t, int2)
__WEFT_BLOCKS(__WEFT_WRITE, __read_write image2d_t, int2)
#endif

#endif

#ifdef cl_ext_atomic_counters_32
typedef volatile __global uint *counter32_t;
#endif

#ifdef cl_intel_bfloat16_conversions
#define __WEFT_BFLOAT16(n)                                                                   \
    __attribute__((overloadable, const)) ushort##n intel_convert_bfloat16##n##_as_ushort##n( \
        float##n);                                                                           \
    __attribute__((overloadable, const)) float##n intel_convert_as_bfloat16##n##_float##n(   \
        ushort##n);
__WEFT_BFLOAT16()
__WEFT_BFLOAT16(2)
__WEFT_BFLOAT16(3)
__WEFT_BFLOAT16(4)
__WEFT_BFLOAT16(8)
__WEFT_BFLOAT16(16)
#endif

#ifdef cl_khr_work_group_uniform_arithmetic
#define __WEFT_COLLECTIVES(T, name)                       \
    __WEFT_BUILTIN T work_group_reduce_##name(T);         \
    __WEFT_BUILTIN T work_group_scan_inclusive_##name(T); \
    __WEFT_BUILTIN T work_group_scan_exclusive_##name(T);
#define __WEFT_INTEGER_COLLECTIVES(T) \
    __WEFT_COLLECTIVES(T, mul)        \
    __WEFT_COLLECTIVES(T, and) __WEFT_COLLECTIVES(T, or) __WEFT_COLLECTIVES(T, xor)
__WEFT_INTEGER_COLLECTIVES(int)
__WEFT_INTEGER_COLLECTIVES(uint)
__WEFT_INTEGER_COLLECTIVES(long)
__WEFT_INTEGER_COLLECTIVES(ulong)
__WEFT_COLLECTIVES(int, logical_and)
__WEFT_COLLECTIVES(int, logical_or)
__WEFT_COLLECTIVES(int, logical_xor)
__WEFT_COLLECTIVES(float, mul)
#ifdef cl_khr_fp64
__WEFT_COLLECTIVES(double, mul)
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__WEFT_COLLECTIVES(half, mul)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif
#endif
