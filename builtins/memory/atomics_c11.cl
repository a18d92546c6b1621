/* The atomic functions of OpenCL C 2.0 and cl_ext_float_atomics. The CPU's atomics reach every
 * scope, and the tests on an order fold away where it is a constant. */
#include "builtins/families.h"

#define UNWRAP(...) __VA_ARGS__

/* A function's three forms. The body sees `parameters` and `order`. */
#define ORDERED(R, name, parameters, arguments, ...)                                            \
    BUILTIN R name##_explicit(UNWRAP parameters, memory_order order)                            \
    {                                                                                           \
        __VA_ARGS__;                                                                            \
    }                                                                                           \
    BUILTIN R name##_explicit(UNWRAP parameters, memory_order order, UNUSED memory_scope scope) \
    {                                                                                           \
        return name##_explicit(UNWRAP arguments, order);                                        \
    }                                                                                           \
    BUILTIN R name parameters                                                                   \
    {                                                                                           \
        return name##_explicit(UNWRAP arguments, memory_order_seq_cst);                         \
    }

#define FETCH(operation, T, Operand)                                                           \
    ORDERED(T, atomic_fetch_##operation, (volatile atomic_##T * p, Operand value), (p, value), \
            return __atomic_fetch_##operation((T *)p, (T)value, order))

/* Values move as the integer `Bits`, so that floating ones compare as memory does. */
#define ACCESSES(T, Bits)                                                           \
    BUILTIN void atomic_init(volatile atomic_##T *p, T value)                       \
    {                                                                               \
        *(T *)p = value;                                                            \
    }                                                                               \
    ORDERED(T, atomic_load, (volatile atomic_##T * p), (p),                         \
            return as_##T(__atomic_load_n((Bits *)p, order)))                       \
    ORDERED(void, atomic_store, (volatile atomic_##T * p, T value), (p, value),     \
            __atomic_store_n((Bits *)p, as_##Bits(value), order))                   \
    ORDERED(T, atomic_exchange, (volatile atomic_##T * p, T value), (p, value),     \
            return as_##T(__atomic_exchange_n((Bits *)p, as_##Bits(value), order))) \
    FETCH(add, T, T)                                                                \
    FETCH(sub, T, T)                                                                \
    FETCH(min, T, T)                                                                \
    FETCH(max, T, T)

/* The weak form never fails spuriously. */
#define COMPARE_EXCHANGE(name, T, Bits)                                                           \
    BUILTIN bool name##_explicit(volatile atomic_##T *p, T *expected, T desired,                  \
                                 memory_order success, memory_order failure)                      \
    {                                                                                             \
        Bits seen = as_##Bits(*expected);                                                         \
        bool same = exchange_if_same((Bits *)p, &seen, as_##Bits(desired), success, failure);     \
        if (!same)                                                                                \
            *expected = as_##T(seen);                                                             \
        return same;                                                                              \
    }                                                                                             \
    BUILTIN bool name##_explicit(volatile atomic_##T *p, T *expected, T desired,                  \
                                 memory_order success, memory_order failure,                      \
                                 UNUSED memory_scope scope)                                       \
    {                                                                                             \
        return name##_explicit(p, expected, desired, success, failure);                           \
    }                                                                                             \
    BUILTIN bool name(volatile atomic_##T *p, T *expected, T desired)                             \
    {                                                                                             \
        return name##_explicit(p, expected, desired, memory_order_seq_cst, memory_order_seq_cst); \
    }

/* Two cases stand for the fifteen pairs of orders: x86 has one instruction for them all. */
#define EXCHANGE_IF_SAME(Bits)                                                                    \
    HELPER bool exchange_if_same(Bits *p, private Bits *seen, Bits desired, memory_order success, \
                                 memory_order failure)                                            \
    {                                                                                             \
        if (success == memory_order_relaxed && failure == memory_order_relaxed)                   \
            return __atomic_compare_exchange_n(p, seen, desired, false, __ATOMIC_RELAXED,         \
                                               __ATOMIC_RELAXED);                                 \
        return __atomic_compare_exchange_n(p, seen, desired, false, __ATOMIC_SEQ_CST,             \
                                           __ATOMIC_SEQ_CST);                                     \
    }
EXCHANGE_IF_SAME(uint)
EXCHANGE_IF_SAME(ulong)

#define WORD_ATOMICS(T, Bits)                                 \
    ACCESSES(T, Bits)                                         \
    COMPARE_EXCHANGE(atomic_compare_exchange_strong, T, Bits) \
    COMPARE_EXCHANGE(atomic_compare_exchange_weak, T, Bits)
#define INTEGER_ATOMICS(T, Bits) \
    WORD_ATOMICS(T, Bits) FETCH(and, T, T) FETCH(or, T, T) FETCH(xor, T, T)

INTEGER_ATOMICS(int, uint)
INTEGER_ATOMICS(uint, uint)
INTEGER_ATOMICS(long, ulong)
INTEGER_ATOMICS(ulong, ulong)
WORD_ATOMICS(float, uint)
WORD_ATOMICS(double, ulong)
ACCESSES(half, ushort)

/* Clang's table of built-ins gives this one's value the atomic type. */
#define STORE_HALF(name, order, ...)                                             \
    BUILTIN void name(volatile atomic_half *p, atomic_half value, ##__VA_ARGS__) \
    {                                                                            \
        __atomic_store_n((ushort *)p, *(ushort *)&value, order);                 \
    }
STORE_HALF(atomic_store, memory_order_seq_cst)
STORE_HALF(atomic_store_explicit, order, memory_order order)
STORE_HALF(atomic_store_explicit, order, memory_order order, UNUSED memory_scope scope)

/* An atomic_uintptr_t also moves by a ptrdiff_t. */
FETCH(add, ulong, long)
FETCH(sub, ulong, long)

ORDERED(bool, atomic_flag_test_and_set, (volatile atomic_flag * flag), (flag),
        return __atomic_exchange_n((int *)flag, 1, order))
ORDERED(void, atomic_flag_clear, (volatile atomic_flag * flag), (flag),
        __atomic_store_n((int *)flag, 0, order))
