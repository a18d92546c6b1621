/* Read last of Weft's headers, on a second try at a source that did not build. */
#pragma clang system_header

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

/* Clang has these for no SPIR target, but gives `long long` the same 128 bits. */
#define __int128 long long
#define __int128_t long long
#define __uint128_t unsigned long long

/* NVIDIA has one set of these functions under both names, so `atomic_add` takes 64 bits too. */
#define __WEFT_EXCHANGE(Space)                                                                    \
    static inline __attribute__((overloadable)) float atom_xchg(volatile Space float *p, float x) \
    {                                                                                             \
        return atomic_xchg(p, x);                                                                 \
    }
#ifdef cl_khr_int64_base_atomics
__WEFT_EXCHANGE(__global)
__WEFT_EXCHANGE(__local)
#define atomic_add atom_add
#define atomic_sub atom_sub
#define atomic_inc atom_inc
#define atomic_dec atom_dec
#define atomic_xchg atom_xchg
#define atomic_cmpxchg atom_cmpxchg
#define atomic_min atom_min
#define atomic_max atom_max
#define atomic_and atom_and
#define atomic_or atom_or
#define atomic_xor atom_xor
#endif

__attribute__((convergent)) void __syncthreads(void) __asm__("__weft_work_group_sync");
