/* The relational functions. */
#include "builtins/rounding.h"

/* Truth is 1 for a scalar, and all ones in a vector of `Mask`. */
#define TRUTH(name, Mask, parameters, test) \
    BUILTIN int name parameters             \
    {                                       \
        return test;                        \
    }                                       \
    ELEMENTWISE Mask LANE(name) parameters  \
    {                                       \
        return -(Mask)(test);               \
    }

#define SIGN_BIT(F, Mask) TRUTH(signbit, Mask, (F x), as_##Mask(x) < 0)
SIGN_BIT(half, short)
SIGN_BIT(float, int)
SIGN_BIT(double, long)

/* libclc has no functions of halves, and few CPUs compare them. */
#define HALF_COMPARISON(name) \
    TRUTH(name, short, (half x, half y), name(half_to_float(x), half_to_float(y)))
HALF_COMPARISON(isequal)
HALF_COMPARISON(isnotequal)
HALF_COMPARISON(isgreater)
HALF_COMPARISON(isgreaterequal)
HALF_COMPARISON(isless)
HALF_COMPARISON(islessequal)
HALF_COMPARISON(islessgreater)
HALF_COMPARISON(isordered)
HALF_COMPARISON(isunordered)

#define MAGNITUDE(x) (as_short(x) & SHRT_MAX)
TRUTH(isfinite, short, (half x), MAGNITUDE(x) < HALF_INFINITY)
TRUTH(isinf, short, (half x), MAGNITUDE(x) == HALF_INFINITY)
TRUTH(isnan, short, (half x), MAGNITUDE(x) > HALF_INFINITY)
TRUTH(isnormal, short, (half x),
      (MAGNITUDE(x) >= as_short(HALF_MIN)) & (MAGNITUDE(x) < HALF_INFINITY))

#define SIGN_FOLDS(n, T)         \
    BUILTIN int any(T##n x)      \
    {                            \
        return any(x.lo | x.hi); \
    }                            \
    BUILTIN int all(T##n x)      \
    {                            \
        return all(x.lo & x.hi); \
    }
#define SIGN_TESTS(T)                 \
    BUILTIN int any(T x)              \
    {                                 \
        return x < 0;                 \
    }                                 \
    BUILTIN int all(T x)              \
    {                                 \
        return x < 0;                 \
    }                                 \
    BUILTIN int any(T##2 x)           \
    {                                 \
        return (x.x | x.y) < 0;       \
    }                                 \
    BUILTIN int all(T##2 x)           \
    {                                 \
        return (x.x & x.y) < 0;       \
    }                                 \
    BUILTIN int any(T##3 x)           \
    {                                 \
        return (x.x | x.y | x.z) < 0; \
    }                                 \
    BUILTIN int all(T##3 x)           \
    {                                 \
        return (x.x & x.y & x.z) < 0; \
    }                                 \
    SIGN_FOLDS(4, T)                  \
    SIGN_FOLDS(8, T)                  \
    SIGN_FOLDS(16, T)
FOR_SIGNED(SIGN_TESTS)

/* A scalar select tests the whole condition, and a vector one each sign bit. */
#define HALF_SELECT(Condition)                       \
    BUILTIN half select(half a, half b, Condition c) \
    {                                                \
        return c ? b : a;                            \
    }                                                \
    FORMULA(half, LANE(select), (half a, half b, Condition c), (short)c < 0 ? b : a)
HALF_SELECT(short)
HALF_SELECT(ushort)
FORMULA(half, bitselect, (half a, half b, half c),
        as_half(bitselect(as_short(a), as_short(b), as_short(c))))
