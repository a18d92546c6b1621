/* Logarithms and inverse hyperbolic functions. */
#include "builtins/maths/logarithm.h"

#define LOG10_2 REAL(M_LN2 / M_LN10)

/* log(1 + f) - f, as two factors, so that callers can fuse their product. */
struct tail {
    real a, b;
};

HELPER struct tail log_tail(real f)
{
#if IS_DOUBLE
    /* The series in u = f / (1 + f/2) is short enough to pay for the division. */
    real u = f / madd(f, 0.5, 1.0), square = u * u;
    return (struct tail){u, madd(POLYNOMIAL(square, log_ratio_terms), square, -0.5 * f)};
#else
    return (struct tail){f * f, POLYNOMIAL(f, log1p_terms)};
#endif
}

ELEMENTWISE real log(real x)
{
    RELAXED_FORM(fast_log2(x) * M_LN2_F);
    struct split split = split_positive(x);
    struct tail tail = log_tail(split.f);
    return checked_log(x, madd(split.n, REAL(M_LN2), madd(tail.a, tail.b, split.f)));
}

ELEMENTWISE real log2(real x)
{
    RELAXED_FORM(fast_log2(x));
    struct split split = split_positive(x);
    struct tail tail = log_tail(split.f);
    return checked_log(x, madd(madd(tail.a, tail.b, split.f), REAL(M_LOG2E), split.n));
}

ELEMENTWISE real log10(real x)
{
    RELAXED_FORM(fast_log2(x) * LOG10_2);
    struct split split = split_positive(x);
    struct tail tail = log_tail(split.f);
    real small = madd(tail.a * tail.b, REAL(M_LOG10E), split.n * LOG10_2_LOW);
    return checked_log(x, madd(split.n, LOG10_2_HIGH, madd(split.f, REAL(M_LOG10E), small)));
}

/* Beside this, 1 is lost even in a logarithm; its square still fits a float. */
#define HUGE_ARGUMENT REAL(0x1p60)

/* log(1 + x) + doublings * ln 2, for a finite x > -1. */
HELPER real log_of_sum(real x, real doublings)
{
    struct split split = split_normal(1 + x, EXPONENT_OFFSET);
    /* Scaling x and 1 apart keeps what their sum lost. */
    real inverse = from_bits(2 * bits_of(1) - (centred_bits(1 + x) & EXPONENT_MASK));
    real f = x < HUGE_ARGUMENT ? madd(x, inverse, inverse - 1) : split.f;
    struct tail tail = log_tail(f);
    real n = split.n + doublings;
    return madd(n, LN2_HIGH, f + madd(tail.a, tail.b, n * LN2_LOW));
}

ELEMENTWISE real log1p(real x)
{
    return with_sign(checked_log(1 + x, log_of_sum(x, -REAL(0))), x);
}

ELEMENTWISE real asinh(real x)
{
    real a = magnitude(x), square = a * a;
    bool huge = a > HUGE_ARGUMENT;
    real result = log_of_sum(huge ? a : a + square / (1 + root(1 + square)), huge ? REAL(1) : 0);
    return with_sign(a < INFINITE ? result : a, x);
}

ELEMENTWISE real acosh(real x)
{
    real t = x - 1;
    bool huge = x > HUGE_ARGUMENT;
    real result = log_of_sum(huge ? x : t + root(madd(t, t, 2 * t)), huge ? REAL(1) : 0);
    return x < 1 ? INVALID : x < INFINITE ? result : x;
}

ELEMENTWISE real atanh(real x)
{
    real a = magnitude(x), result = 0.5f * log_of_sum(2 * a / (1 - a), -REAL(0));
    return with_sign(a < 1 ? result : a == 1 ? INFINITE : INVALID, x);
}

#if !IS_DOUBLE
ELEMENTWISE float native_log2(float x)
{
    return fast_log2(x);
}
ELEMENTWISE float native_log(float x)
{
    return fast_log2(x) * M_LN2_F;
}
ELEMENTWISE float native_log10(float x)
{
    return fast_log2(x) * LOG10_2;
}
#endif
