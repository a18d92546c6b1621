/* Kernels follow the System V convention, and the C library Microsoft's. */
#include "runtime/os/libcalls.h"

#include "runtime/os/windows/fma.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_half.h>
#include <float.h>
#include <math.h>
#include <string.h>

typedef __int128 wide;
typedef unsigned __int128 unsigned_wide;

/* A half travels in the low bits of a float's register. */
union half {
    float carrier;
    cl_half bits;
};

static float carry(cl_half bits)
{
    return (union half){.bits = bits}.carrier;
}

/* mingw-w64's round takes the number just below a half to 1. */
static double round_away(double x)
{
    return trunc(x + copysign(0x1.fffffffffffffp-2, x));
}

static float round_awayf(float x)
{
    return (float)round_away(x);
}

// clang-format off
#define UNARY(X, name, how) \
    X(name, double, (double x), how(x)) X(name##f, float, (float x), how##f(x))
#define BINARY(X, name) \
    X(name, double, (double x, double y), name(x, y)) \
    X(name##f, float, (float x, float y), name##f(x, y))
#define CONVERSIONS(X, sign, unsign, type)                                                 \
    X(__float##sign##tisf, float, (type x), x) X(__float##sign##tidf, double, (type x), x) \
    X(__fix##unsign##sfti, type, (float x), x) X(__fix##unsign##dfti, type, (double x), x)

/* Kernels round to nearest, so rint is roundeven. */
#define LIBCALLS(X)                                                                        \
    X(memcpy, void *, (void *to, const void *from, size_t n), memcpy(to, from, n))         \
    X(memmove, void *, (void *to, const void *from, size_t n), memmove(to, from, n))       \
    X(memset, void *, (void *to, int byte, size_t n), memset(to, byte, n))                 \
    X(memcmp, int, (const void *x, const void *y, size_t n), memcmp(x, y, n))              \
    X(bcmp, int, (const void *x, const void *y, size_t n), memcmp(x, y, n))                \
    UNARY(X, ceil, ceil) UNARY(X, floor, floor) UNARY(X, trunc, trunc)                     \
    UNARY(X, rint, rint) UNARY(X, nearbyint, rint) UNARY(X, roundeven, rint)               \
    UNARY(X, round, round_away) UNARY(X, sqrt, sqrt)                                       \
    BINARY(X, fmod) BINARY(X, fmin) BINARY(X, fmax)                                        \
    X(fma, double, (double x, double y, double z),                                         \
      weft_fma(x, y, z, DBL_MANT_DIG, DBL_MIN_EXP))                                        \
    X(fmaf, float, (float x, float y, float z),                                            \
      weft_fma(x, y, z, FLT_MANT_DIG, FLT_MIN_EXP))                                        \
    X(ldexp, double, (double x, int n), ldexp(x, n))                                       \
    X(ldexpf, float, (float x, int n), ldexpf(x, n))                                       \
    X(frexp, double, (double x, int *n), frexp(x, n))                                      \
    X(frexpf, float, (float x, int *n), frexpf(x, n))                                      \
    X(__extendhfsf2, float, (float x), cl_half_to_float((union half){x}.bits))             \
    X(__truncsfhf2, float, (float x), carry(cl_half_from_float(x, CL_HALF_RTE)))           \
    X(__truncdfhf2, float, (double x), carry(cl_half_from_double(x, CL_HALF_RTE)))         \
    X(__divti3, wide, (wide x, wide y), x / y) X(__modti3, wide, (wide x, wide y), x % y)  \
    X(__udivti3, unsigned_wide, (unsigned_wide x, unsigned_wide y), x / y)                 \
    X(__umodti3, unsigned_wide, (unsigned_wide x, unsigned_wide y), x % y)                 \
    CONVERSIONS(X, , , wide) CONVERSIONS(X, un, uns, unsigned_wide)
// clang-format on

#define DEFINE(name, type, parameters, result)         \
    static WEFT_KERNEL_ABI type call_##name parameters \
    {                                                  \
        return (type)(result);                         \
    }
LIBCALLS(DEFINE)

#define ROW(name, type, parameters, result) {#name, (void (*)(void))call_##name},
const struct weft_import weft_libcalls[] = {LIBCALLS(ROW){.function = NULL}};
