/* The functions of cl_intel_subgroups, which Clang does not declare. */
#pragma clang system_header

#ifdef cl_intel_subgroups

#define __WEFT_BUILTIN __attribute__((overloadable, convergent))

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
