/* The geometric functions. */
#include "builtins/rounding.h"

#define FOR_DIMENSIONS(M, ...) M(2, ##__VA_ARGS__) M(3, ##__VA_ARGS__) M(4, ##__VA_ARGS__)

/* Not fused, so that parallel vectors give exactly zero. */
#define CROSS(F)                               \
    BUILTIN F##3 cross(F##3 p, F##3 q)         \
    {                                          \
        return p.yzx * q.zxy - p.zxy * q.yzx;  \
    }                                          \
    BUILTIN F##4 cross(F##4 p, F##4 q)         \
    {                                          \
        return (F##4)(cross(p.xyz, q.xyz), 0); \
    }
CROSS(float)
CROSS(double)

/* A sum of squares under TINY has lost bits to underflow. GROW and SHRINK bring any vector to where
 * its sum neither does that nor overflows. */
#define TINY_float 0x1p-100f
#define GROW_float 0x1p100f
#define SHRINK_float 0x1p-66f
#define TINY_double 0x1p-900
#define GROW_double 0x1p700
#define SHRINK_double 0x1p-600

#define RESCALING(F)                                                                   \
    HELPER bool needs_rescaling(F square)                                              \
    {                                                                                  \
        return !__weft_relaxed_math() && ((square < TINY_##F) | (square == INFINITY)); \
    }
RESCALING(float)
RESCALING(double)

/* The rescaling branch is skipped when no lane takes it, which costs less than selecting. */
#define MEASURES(n, F)                                                        \
    BUILTIN F length(F##n p)                                                  \
    {                                                                         \
        F square = dot(p, p);                                                 \
        F unit = 1;                                                           \
        if (__builtin_expect(needs_rescaling(square), false)) {               \
            p *= square < 1 ? GROW_##F : SHRINK_##F;                          \
            unit = square < 1 ? 1 / GROW_##F : 1 / SHRINK_##F;                \
            square = dot(p, p);                                               \
        }                                                                     \
        return sqrt(square) * unit;                                           \
    }                                                                         \
    BUILTIN F distance(F##n p, F##n q)                                        \
    {                                                                         \
        return length(p - q);                                                 \
    }                                                                         \
    BUILTIN F##n normalize(F##n p)                                            \
    {                                                                         \
        F square = dot(p, p);                                                 \
        if (__builtin_expect(needs_rescaling(square), false)) {               \
            /* Shrinking comes last, or small parts would lose their bits. */ \
            F after = square < 1 ? 1 : SHRINK_##F;                            \
            p *= square < 1 ? GROW_##F : 1;                                   \
            square = dot(p * after, p * after);                               \
            if (square == INFINITY) {                                         \
                p = copysign(isinf(p) ? (F##n)1 : (F##n)0, p);                \
                square = dot(p, p);                                           \
                after = 1;                                                    \
            }                                                                 \
            return p * (square == 0 ? 1 : rsqrt(square)) * after;             \
        }                                                                     \
        return p * (square == 0 ? 1 : rsqrt(square));                         \
    }

#define SCALAR_MEASURES(F)                 \
    BUILTIN F length(F p)                  \
    {                                      \
        return fabs(p);                    \
    }                                      \
    BUILTIN F distance(F p, F q)           \
    {                                      \
        return fabs(p - q);                \
    }                                      \
    BUILTIN F normalize(F p)               \
    {                                      \
        return p > 0 ? 1 : p < 0 ? -1 : p; \
    }

FOR_DIMENSIONS(MEASURES, float)
FOR_DIMENSIONS(MEASURES, double)
SCALAR_MEASURES(float)
SCALAR_MEASURES(double)

#define FAST_NORMALIZE(n)                                         \
    BUILTIN float##n fast_normalize(float##n p)                   \
    {                                                             \
        float square = dot(p, p);                                 \
        return p * (square < FLT_MIN ? 1 : native_rsqrt(square)); \
    }
FAST_NORMALIZE()
FOR_DIMENSIONS(FAST_NORMALIZE)

/* The squares of halves are all well within the range of float. */
#define HALF_MEASURES(n)                                                         \
    BUILTIN half dot(half##n p, half##n q)                                       \
    {                                                                            \
        return to_half(dot(convert_float##n(p), convert_float##n(q)));           \
    }                                                                            \
    BUILTIN half length(half##n p)                                               \
    {                                                                            \
        return to_half(fast_length(convert_float##n(p)));                        \
    }                                                                            \
    BUILTIN half distance(half##n p, half##n q)                                  \
    {                                                                            \
        return to_half(fast_distance(convert_float##n(p), convert_float##n(q))); \
    }                                                                            \
    BUILTIN half##n normalize(half##n p)                                         \
    {                                                                            \
        return convert_half##n(normalize(convert_float##n(p)));                  \
    }
HALF_MEASURES()
FOR_DIMENSIONS(HALF_MEASURES)

#define HALF_CROSS(n)                                                            \
    BUILTIN half##n cross(half##n p, half##n q)                                  \
    {                                                                            \
        return convert_half##n(cross(convert_float##n(p), convert_float##n(q))); \
    }
HALF_CROSS(3)
HALF_CROSS(4)
