#include "runtime/loader/imports.h"

#include "runtime/base/hooks.h"

#include <stddef.h>
#include <string.h>

#define BOTH(X, name) X(name) X(name##f)

// clang-format off
/* What LLVM calls where the CPU has no instruction. */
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

#define RUNTIME_IMPORTS(X)                                                        \
    X(weft_rt_printf) X(weft_rt_reserve_packets) X(weft_rt_default_queue)         \
    X(weft_rt_enqueue_block) X(weft_rt_enqueue_marker) X(weft_rt_query_block)     \
    X(weft_rt_new_user_event) X(weft_rt_hold_event) X(weft_rt_end_user_event)     \
    X(weft_rt_profile_event)

#define IMPORTS(X) \
    LIBRARY_IMPORTS(X) HALF_IMPORTS(X) WIDE_INTEGER_IMPORTS(X) \
    RUNTIME_IMPORTS(X)
// clang-format on

/* Only addresses are taken here, so the true prototypes do not matter. */
#define DECLARE(name) void import_##name(void) __asm__(#name);
IMPORTS(DECLARE)

static const struct {
    char name[32];
    void (*function)(void);
} imports[] = {
#define ROW(name) {#name, import_##name},
    IMPORTS(ROW)};

uintptr_t weft_find_import(const char *name)
{
    for (size_t i = 0; i < sizeof imports / sizeof *imports; i++)
        if (strcmp(imports[i].name, name) == 0)
            return (uintptr_t)imports[i].function;
    return weft_hooks ? weft_hooks->find_import(name) : 0;
}
