/* How built-ins are declared, and the families of types and widths that they come in. */
#ifndef WEFT_BUILTINS_FAMILIES_H
#define WEFT_BUILTINS_FAMILIES_H

#include "builtins/primitives.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/* An overload. If its pointers are all generic, it serves every address space. */
#define BUILTIN __attribute__((overloadable))

/* A scalar overload from which the linker makes the vector ones. Its pointers are private, and
 * each is to one result. */
#define ELEMENTWISE __attribute__((overloadable, section("elementwise")))

/* An ELEMENTWISE function that is one expression, for a row of a table. */
#define FORMULA(Result, name, parameters, expression) \
    ELEMENTWISE Result name parameters                \
    {                                                 \
        return expression;                            \
    }

/* Names what a vector overload does in each lane, where the scalar overload does something else. */
#define LANE(name) __lane_##name

#define HELPER static inline __attribute__((overloadable, always_inline, unused))

/* A parameter that the specification gives and a CPU has no need of. */
#define UNUSED __attribute__((unused))

/* A slow path. Call it under a branch, which is skipped when no lane takes it. If one does, the
 * others call it too, so it must be harmless for any argument. */
#define COLD __attribute__((overloadable, noinline, cold, const))

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

/* Each of these expands M once for each member, with any further arguments after the member. */
#define FOR_VECTOR_WIDTHS(M, ...) \
    M(2, ##__VA_ARGS__)           \
    M(3, ##__VA_ARGS__) M(4, ##__VA_ARGS__) M(8, ##__VA_ARGS__) M(16, ##__VA_ARGS__)
#define FOR_WIDTHS(M, ...) M(, ##__VA_ARGS__) FOR_VECTOR_WIDTHS(M, ##__VA_ARGS__)

#define FOR_SIGNED(M, ...) \
    M(char, ##__VA_ARGS__) M(short, ##__VA_ARGS__) M(int, ##__VA_ARGS__) M(long, ##__VA_ARGS__)
#define FOR_UNSIGNED(M, ...) \
    M(uchar, ##__VA_ARGS__) M(ushort, ##__VA_ARGS__) M(uint, ##__VA_ARGS__) M(ulong, ##__VA_ARGS__)
#define FOR_INTEGERS(M, ...) FOR_SIGNED(M, ##__VA_ARGS__) FOR_UNSIGNED(M, ##__VA_ARGS__)
#define FOR_FLOATS(M, ...) M(half, ##__VA_ARGS__) M(float, ##__VA_ARGS__) M(double, ##__VA_ARGS__)
#define FOR_TYPES(M, ...) FOR_INTEGERS(M, ##__VA_ARGS__) FOR_FLOATS(M, ##__VA_ARGS__)

#endif
