/* The half_ functions, and the native_ ones that are not beside their accurate forms. */
#define IS_DOUBLE 0
#include "builtins/maths/real.h"

/* One step of Newton's method, which would turn the estimates for 0 and infinity into NaN. */
ELEMENTWISE float native_rsqrt(float x)
{
    float estimate = __weft_rsqrt_estimate(x), error = madd(x * estimate, -estimate, 1.0f);
    return error > -1 ? madd(0.5f * estimate, error, estimate) : estimate;
}

#define AS_NATIVE(name)                    \
    ELEMENTWISE float half_##name(float x) \
    {                                      \
        return native_##name(x);           \
    }
AS_NATIVE(exp)
AS_NATIVE(exp2)
AS_NATIVE(exp10)
AS_NATIVE(log)
AS_NATIVE(log2)
AS_NATIVE(log10)
AS_NATIVE(rsqrt)

/* Beyond its range the native form could overflow and give NaN for a finite angle. */
#define AS_NATIVE_IN_RANGE(name)                                  \
    ELEMENTWISE float half_##name(float x)                        \
    {                                                             \
        return native_##name(magnitude(x) > 0x1p17f ? x * 0 : x); \
    }
AS_NATIVE_IN_RANGE(sin)
AS_NATIVE_IN_RANGE(cos)
AS_NATIVE_IN_RANGE(tan)

ELEMENTWISE float half_powr(float x, float y)
{
    return native_powr(x, y);
}
