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

#define MAGNITUDE(x) __builtin_elementwise_abs(x)

/* `value` turns an F into a type that the CPU compares. */
#define TESTS(F, Mask, value, least_normal)                                             \
    TRUTH(isequal, Mask, (F x, F y), value(x) == value(y))                              \
    TRUTH(isnotequal, Mask, (F x, F y), value(x) != value(y))                           \
    TRUTH(isgreater, Mask, (F x, F y), value(x) > value(y))                             \
    TRUTH(isgreaterequal, Mask, (F x, F y), value(x) >= value(y))                       \
    TRUTH(isless, Mask, (F x, F y), value(x) < value(y))                                \
    TRUTH(islessequal, Mask, (F x, F y), value(x) <= value(y))                          \
    TRUTH(islessgreater, Mask, (F x, F y), __builtin_islessgreater(value(x), value(y))) \
    TRUTH(isordered, Mask, (F x, F y), !__builtin_isunordered(value(x), value(y)))      \
    TRUTH(isunordered, Mask, (F x, F y), __builtin_isunordered(value(x), value(y)))     \
    TRUTH(isfinite, Mask, (F x), MAGNITUDE(value(x)) < INFINITY)                        \
    TRUTH(isinf, Mask, (F x), MAGNITUDE(value(x)) == INFINITY)                          \
    TRUTH(isnan, Mask, (F x), __builtin_isunordered(value(x), value(x)))                \
    TRUTH(isnormal, Mask, (F x),                                                        \
          (MAGNITUDE(value(x)) >= least_normal) & (MAGNITUDE(value(x)) < INFINITY))     \
    TRUTH(signbit, Mask, (F x), as_##Mask(x) < 0)
TESTS(half, short, half_to_float, 0x1p-14f)
TESTS(float, int, , FLT_MIN)
TESTS(double, long, , DBL_MIN)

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
#define SELECT(T, Mask, Condition)          \
    BUILTIN T select(T a, T b, Condition c) \
    {                                       \
        return c ? b : a;                   \
    }                                       \
    FORMULA(T, LANE(select), (T a, T b, Condition c), (Mask)c < 0 ? b : a)

#define SELECTIONS(T, Mask)                \
    SELECT(T, Mask, Mask)                  \
    SELECT(T, Mask, u##Mask)               \
    FORMULA(T, bitselect, (T a, T b, T c), \
            as_##T((Mask)(as_##Mask(a) ^ ((as_##Mask(a) ^ as_##Mask(b)) & as_##Mask(c)))))
#define INTEGER_SELECTIONS(T) SELECTIONS(T, T) SELECTIONS(u##T, T)
FOR_SIGNED(INTEGER_SELECTIONS)
SELECTIONS(half, short)
SELECTIONS(float, int)
SELECTIONS(double, long)
