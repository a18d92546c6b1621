/* The atomic functions of OpenCL C 1.x, which order no other access. */
#include "builtins/families.h"

#define UPDATE(name, operation, T, space)                                   \
    BUILTIN T name(volatile space T *p, T value)                            \
    {                                                                       \
        return __atomic_##operation((space T *)p, value, __ATOMIC_RELAXED); \
    }

#define ATOMICS_IN(space, prefix, T)                                                         \
    UPDATE(prefix##_add, fetch_add, T, space)                                                \
    UPDATE(prefix##_sub, fetch_sub, T, space)                                                \
    UPDATE(prefix##_min, fetch_min, T, space)                                                \
    UPDATE(prefix##_max, fetch_max, T, space)                                                \
    UPDATE(prefix##_and, fetch_and, T, space)                                                \
    UPDATE(prefix##_or, fetch_or, T, space)                                                  \
    UPDATE(prefix##_xor, fetch_xor, T, space)                                                \
    UPDATE(prefix##_xchg, exchange_n, T, space)                                              \
    BUILTIN T prefix##_inc(volatile space T *p)                                              \
    {                                                                                        \
        return prefix##_add(p, (T)1);                                                        \
    }                                                                                        \
    BUILTIN T prefix##_dec(volatile space T *p)                                              \
    {                                                                                        \
        return prefix##_sub(p, (T)1);                                                        \
    }                                                                                        \
    BUILTIN T prefix##_cmpxchg(volatile space T *p, T expected, T value)                     \
    {                                                                                        \
        __atomic_compare_exchange_n((space T *)p, &expected, value, false, __ATOMIC_RELAXED, \
                                    __ATOMIC_RELAXED);                                       \
        return expected;                                                                     \
    }

#define ATOMICS(space)                                                          \
    ATOMICS_IN(space, atomic, int)                                              \
    ATOMICS_IN(space, atomic, uint)                                             \
    ATOMICS_IN(space, atom, int)                                                \
    ATOMICS_IN(space, atom, uint)                                               \
    ATOMICS_IN(space, atom, long)                                               \
    ATOMICS_IN(space, atom, ulong)                                              \
    BUILTIN float atomic_xchg(volatile space float *p, float value)             \
    {                                                                           \
        return as_float(atomic_xchg((volatile space uint *)p, as_uint(value))); \
    }
ATOMICS(global)
ATOMICS(local)
/* C++ for OpenCL has these. */
ATOMICS(generic)
