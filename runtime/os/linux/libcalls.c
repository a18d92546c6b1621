#include "runtime/os/libcalls.h"

#include <stddef.h>

#define BOTH(X, name) X(name) X(name##f)

// clang-format off
#define LIBRARY_IMPORTS(X)                                                        \
    X(memcpy) X(memmove) X(memset) X(memcmp) X(bcmp)                              \
    BOTH(X, ceil) BOTH(X, floor) BOTH(X, trunc) BOTH(X, rint) BOTH(X, nearbyint)  \
    BOTH(X, round) BOTH(X, roundeven) BOTH(X, fma) BOTH(X, fmod) BOTH(X, fmin)    \
    BOTH(X, fmax) BOTH(X, ldexp) BOTH(X, frexp) BOTH(X, sqrt)

/* From the C compiler's own static library. AArch64 converts halves in hardware. */
#ifdef __x86_64__
#define HALF_IMPORTS(X) X(__extendhfsf2) X(__truncsfhf2) X(__truncdfhf2)
#else
#define HALF_IMPORTS(X)
#endif
/* Clang gives `long long`, and so a constant that ends in ULL, 128 bits. */
#define WIDE_INTEGER_IMPORTS(X)                       \
    X(__divti3) X(__udivti3) X(__modti3) X(__umodti3) \
    X(__floattisf) X(__floattidf) X(__floatuntisf) X(__floatuntidf) \
    X(__fixsfti) X(__fixdfti) X(__fixunssfti) X(__fixunsdfti)

#define IMPORTS(X) LIBRARY_IMPORTS(X) HALF_IMPORTS(X) WIDE_INTEGER_IMPORTS(X)
// clang-format on

IMPORTS(WEFT_DECLARE_IMPORT)

const struct weft_import weft_libcalls[] = {IMPORTS(WEFT_IMPORT_ROW){.function = NULL}};
