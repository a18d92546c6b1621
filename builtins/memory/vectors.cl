/* vloadn and vstoren, and their forms that convert halves. */
#include "builtins/rounding.h"

#define WHOLE(n, T)                                                    \
    typedef T##n __attribute__((aligned(sizeof(T)))) unaligned_##T##n; \
    BUILTIN T##n vload##n(size_t offset, const T *p)                   \
    {                                                                  \
        return *(const unaligned_##T##n *)(p + offset * n);            \
    }                                                                  \
    BUILTIN void vstore##n(T##n data, size_t offset, T *p)             \
    {                                                                  \
        *(unaligned_##T##n *)(p + offset * n) = data;                  \
    }

/* An access to a whole vector of three would touch a fourth element. */
#define ACCESSES(T)                                             \
    WHOLE(2, T)                                                 \
    WHOLE(4, T)                                                 \
    WHOLE(8, T)                                                 \
    WHOLE(16, T) BUILTIN T##3 vload3(size_t offset, const T *p) \
    {                                                           \
        p += offset * 3;                                        \
        return (T##3)(p[0], p[1], p[2]);                        \
    }                                                           \
    BUILTIN void vstore3(T##3 data, size_t offset, T *p)        \
    {                                                           \
        p += offset * 3;                                        \
        p[0] = data.x;                                          \
        p[1] = data.y;                                          \
        p[2] = data.z;                                          \
    }
FOR_TYPES(ACCESSES)

/* The aligned forms step over three halves as if they were four. */
#define ALIGNED_STEP(n) (sizeof(half##n) / sizeof(half))

BUILTIN float vload_half(size_t offset, const half *p)
{
    return half_to_float(p[offset]);
}

#define HALF_LOADS(n)                                             \
    BUILTIN float##n vload_half##n(size_t offset, const half *p)  \
    {                                                             \
        return convert_float##n(vload##n(offset, p));             \
    }                                                             \
    BUILTIN float##n vloada_half##n(size_t offset, const half *p) \
    {                                                             \
        return vload_half##n(0, p + offset * ALIGNED_STEP(n));    \
    }
FOR_VECTOR_WIDTHS(HALF_LOADS)

#define HALF_VECTOR_STORES(n, F, suffix)                                    \
    BUILTIN void vstore_half##n##suffix(F##n data, size_t offset, half *p)  \
    {                                                                       \
        vstore##n(convert_half##n##suffix(data), offset, p);                \
    }                                                                       \
    BUILTIN void vstorea_half##n##suffix(F##n data, size_t offset, half *p) \
    {                                                                       \
        vstore_half##n##suffix(data, 0, p + offset * ALIGNED_STEP(n));      \
    }

#define HALF_STORES(suffix, mode, F)                                 \
    BUILTIN void vstore_half##suffix(F data, size_t offset, half *p) \
    {                                                                \
        p[offset] = to_half(data, mode);                             \
    }                                                                \
    FOR_VECTOR_WIDTHS(HALF_VECTOR_STORES, F, suffix)
FOR_ROUNDINGS(HALF_STORES, TO_EVEN, float)
FOR_ROUNDINGS(HALF_STORES, TO_EVEN, double)
