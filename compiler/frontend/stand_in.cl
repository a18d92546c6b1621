/* The types of a smaller device that Weft stands in for. */
#pragma clang system_header

#ifdef __WEFT_LACKS_WIDE_SIZES
/* Sizes and IDs wrap at 32 bits, as they do there. Pointers keep 64, so one that is made from a
 * size_t would be wrong: uintptr_t serves for that. */
#pragma clang diagnostic error "-Wint-to-pointer-cast"
typedef uint __weft_size_t;
typedef int __weft_ptrdiff_t;
#define size_t __weft_size_t
#define ptrdiff_t __weft_ptrdiff_t
#define get_global_id(axis) ((size_t)get_global_id(axis))
#define get_global_size(axis) ((size_t)get_global_size(axis))
#define get_global_offset(axis) ((size_t)get_global_offset(axis))
#define get_local_id(axis) ((size_t)get_local_id(axis))
#define get_local_size(axis) ((size_t)get_local_size(axis))
#define get_group_id(axis) ((size_t)get_group_id(axis))
#define get_num_groups(axis) ((size_t)get_num_groups(axis))
#endif

#ifdef __WEFT_LACKS_LONG
#undef __opencl_c_int64
#undef cles_khr_int64
#define __WEFT_NO_LONG _Pragma("GCC error \"the device has no 64-bit integers (cles_khr_int64)\"")
#define long __WEFT_NO_LONG long
#define long2 __WEFT_NO_LONG long2
#define long3 __WEFT_NO_LONG long3
#define long4 __WEFT_NO_LONG long4
#define long8 __WEFT_NO_LONG long8
#define long16 __WEFT_NO_LONG long16
#define ulong __WEFT_NO_LONG ulong
#define ulong2 __WEFT_NO_LONG ulong2
#define ulong3 __WEFT_NO_LONG ulong3
#define ulong4 __WEFT_NO_LONG ulong4
#define ulong8 __WEFT_NO_LONG ulong8
#define ulong16 __WEFT_NO_LONG ulong16
#endif
