/* Read last of Weft's headers, on a second try at a source that did not build. */
#pragma clang system_header

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

/* Clang has these for no SPIR target, but gives `long long` the same 128 bits. */
#define __int128 long long
#define __int128_t long long
#define __uint128_t unsigned long long
