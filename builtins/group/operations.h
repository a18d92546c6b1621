/* The operations that groups reduce and scan with. Narrow types are worked on as 32-bit ones. */
#ifndef WEFT_BUILTINS_GROUP_OPERATIONS_H
#define WEFT_BUILTINS_GROUP_OPERATIONS_H

#include "builtins/ranges.h"
#include "builtins/rounding.h"

enum operation { DO_add, DO_mul, DO_min, DO_max, DO_and, DO_or, DO_xor };

#define FOR_WIDE_TYPES(M) M(int) M(uint) M(long) M(ulong) M(float) M(double)

#define INTEGER_COMBINE(T, U)                            \
    HELPER T combine(enum operation operation, T x, T y) \
    {                                                    \
        switch (operation) {                             \
        case DO_add: return (U)x + (U)y;                 \
        case DO_mul: return (U)x * (U)y;                 \
        case DO_min: return x < y ? x : y;               \
        case DO_max: return x > y ? x : y;               \
        case DO_and: return x & y;                       \
        case DO_or: return x | y;                        \
        default: return x ^ y;                           \
        }                                                \
    }
INTEGER_COMBINE(int, uint)
INTEGER_COMBINE(uint, uint)
INTEGER_COMBINE(long, ulong)
INTEGER_COMBINE(ulong, ulong)

#define FLOATING_COMBINE(F)                              \
    HELPER F combine(enum operation operation, F x, F y) \
    {                                                    \
        switch (operation) {                             \
        case DO_add: return x + y;                       \
        case DO_mul: return x * y;                       \
        case DO_min: return fmin(x, y);                  \
        default: return fmax(x, y);                      \
        }                                                \
    }
FLOATING_COMBINE(float)
FLOATING_COMBINE(double)

#define IDENTITY_OF(T, W, lowest, highest)          \
    HELPER W identity_##T(enum operation operation) \
    {                                               \
        switch (operation) {                        \
        case DO_mul: return 1;                      \
        case DO_min: return highest;                \
        case DO_max: return lowest;                 \
        case DO_and: return -1;                     \
        default: return 0;                          \
        }                                           \
    }

/* Defines widen, narrow_T and identity_T. */
#define WORKED_AS(T, W, lowest, highest) \
    HELPER W widen(T x)                  \
    {                                    \
        return x;                        \
    }                                    \
    HELPER T narrow_##T(W x)             \
    {                                    \
        return (T)x;                     \
    }                                    \
    IDENTITY_OF(T, W, lowest, highest)
#define INTEGER_WORKED_AS(T, W) WORKED_AS(T, W, LOWEST(T), HIGHEST(T))

INTEGER_WORKED_AS(char, int)
INTEGER_WORKED_AS(uchar, int)
INTEGER_WORKED_AS(short, int)
INTEGER_WORKED_AS(ushort, int)
INTEGER_WORKED_AS(int, int)
INTEGER_WORKED_AS(uint, uint)
INTEGER_WORKED_AS(long, long)
INTEGER_WORKED_AS(ulong, ulong)
WORKED_AS(float, float, -INFINITY, INFINITY)
WORKED_AS(double, double, -INFINITY, INFINITY)

HELPER float widen(half x)
{
    return half_to_float(x);
}

HELPER half narrow_half(float x)
{
    return to_half(x);
}

IDENTITY_OF(half, float, -INFINITY, INFINITY)

/* Each combines in one fixed order. An exclusive scan gives its first work-item `identity`. */
#define DECLARE_COLLECTIVES(W)                                                                   \
    BUILTIN W __weft_work_group_reduce(enum operation operation, W x, W identity);               \
    BUILTIN W __weft_work_group_scan(enum operation operation, W x, W identity, bool inclusive); \
    BUILTIN W __weft_cluster_reduce(enum operation operation, W x, W identity, uint size);       \
    BUILTIN W __weft_sub_group_reduce(enum operation operation, W x, W identity);                \
    BUILTIN W __weft_sub_group_scan(enum operation operation, W x, W identity, bool inclusive);
FOR_WIDE_TYPES(DECLARE_COLLECTIVES)

/* The arguments that those functions start with. */
#define OPERANDS(name, T, x) DO_##name, widen(x), identity_##T(DO_##name)

/* The reduction and the two scans of `group`, under names that start with `prefix`. */
#define COLLECTIVES(T, prefix, group, name)                                    \
    BUILTIN T prefix##_reduce_##name(T x)                                      \
    {                                                                          \
        return narrow_##T(__weft_##group##_reduce(OPERANDS(name, T, x)));      \
    }                                                                          \
    BUILTIN T prefix##_scan_inclusive_##name(T x)                              \
    {                                                                          \
        return narrow_##T(__weft_##group##_scan(OPERANDS(name, T, x), true));  \
    }                                                                          \
    BUILTIN T prefix##_scan_exclusive_##name(T x)                              \
    {                                                                          \
        return narrow_##T(__weft_##group##_scan(OPERANDS(name, T, x), false)); \
    }

#define LANE_ID get_sub_group_local_id()

/* The value in another lane, modulo the sub-group size. */
#define FROM_LANE(T, Bits, bits)                                        \
    HELPER T from_lane(T x, uint lane)                                  \
    {                                                                   \
        return as_##T((Bits)__weft_shuffle_##bits(as_##Bits(x), lane)); \
    }
#define INTEGERS_FROM_LANE(T, bits) FROM_LANE(T, u##T, bits) FROM_LANE(u##T, u##T, bits)
INTEGERS_FROM_LANE(char, 32)
INTEGERS_FROM_LANE(short, 32)
INTEGERS_FROM_LANE(int, 32)
INTEGERS_FROM_LANE(long, 64)
FROM_LANE(half, ushort, 32)
FROM_LANE(float, uint, 32)
FROM_LANE(double, ulong, 64)

#endif
