/* shuffle and shuffle2. With a constant mask they fold into plain moves. */
#include "builtins/families.h"

#define PICK(T, Index, from)                          \
    HELPER T pick(T##from x, Index i)                 \
    {                                                 \
        return x[i % from];                           \
    }                                                 \
    HELPER T##2 pick(T##from x, Index##2 i)           \
    {                                                 \
        return (T##2)(pick(x, i.lo), pick(x, i.hi));  \
    }                                                 \
    HELPER T##4 pick(T##from x, Index##4 i)           \
    {                                                 \
        return (T##4)(pick(x, i.lo), pick(x, i.hi));  \
    }                                                 \
    HELPER T##8 pick(T##from x, Index##8 i)           \
    {                                                 \
        return (T##8)(pick(x, i.lo), pick(x, i.hi));  \
    }                                                 \
    HELPER T##16 pick(T##from x, Index##16 i)         \
    {                                                 \
        return (T##16)(pick(x, i.lo), pick(x, i.hi)); \
    }

#define SHUFFLE(T, Index, from, to)                                                    \
    BUILTIN T##to shuffle(T##from x, Index##to mask)                                   \
    {                                                                                  \
        return pick(x, mask);                                                          \
    }                                                                                  \
    BUILTIN T##to shuffle2(T##from x, T##from y, Index##to mask)                       \
    {                                                                                  \
        return (mask & (Index)from) != (Index)0 ? shuffle(y, mask) : shuffle(x, mask); \
    }

#define SHUFFLES_FROM(T, Index, from) \
    PICK(T, Index, from)              \
    SHUFFLE(T, Index, from, 2)        \
    SHUFFLE(T, Index, from, 4)        \
    SHUFFLE(T, Index, from, 8)        \
    SHUFFLE(T, Index, from, 16)
#define SHUFFLES(T, Index)     \
    SHUFFLES_FROM(T, Index, 2) \
    SHUFFLES_FROM(T, Index, 4) \
    SHUFFLES_FROM(T, Index, 8) \
    SHUFFLES_FROM(T, Index, 16)

#define INTEGER_SHUFFLES(T) SHUFFLES(T, u##T) SHUFFLES(u##T, u##T)
FOR_SIGNED(INTEGER_SHUFFLES)
SHUFFLES(half, ushort)
SHUFFLES(float, uint)
SHUFFLES(double, ulong)
