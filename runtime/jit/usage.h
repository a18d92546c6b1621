/* What the cache keeps of a kernel's earlier runs. A short process may end before each hot variant
 * that it asks for is ready, so the time that it spends without one is carried over. */
#ifndef WEFT_RUNTIME_JIT_USAGE_H
#define WEFT_RUNTIME_JIT_USAGE_H

#include "runtime/jit/variants.h"

enum { WEFT_REMEMBERED_SETS = 4 };

struct weft_usage {
    /* The facts that the latest hot variants assumed, the newest first. */
    uint64_t set_count, sets[WEFT_REMEMBERED_SETS];
    uint64_t general_ns; /* real time in general variants since the last hot one */
    uint64_t compile_ns; /* what a general variant took, if that was long */
    uint64_t varied;     /* facts that a hot variant should not assume */
    /* Of the last launch that was counted. */
    uint64_t wanted, values[WEFT_MAX_FACTS];
};

/* All zero if the cache has none. */
struct weft_usage weft_usage_recall(const struct weft_jit_kernel *jit);

/* A launch that wanted a variant with these facts has run on a general one. */
void weft_usage_add_general(struct weft_jit_kernel *jit, const struct weft_launch_facts *facts,
                            uint64_t wanted, uint64_t real_ns);
/* A general variant, or a hot one, has just been compiled. */
void weft_usage_add_compile(struct weft_jit_kernel *jit);
void weft_usage_add_hot(struct weft_jit_kernel *jit, uint64_t assumed);

/* Whether waiting for a hot variant has been repaid in advance. If so, this sets the facts that it
 * may assume, and counts the time as spent. */
bool weft_usage_repays_wait(struct weft_jit_kernel *jit, const struct weft_usage *usage,
                            const struct weft_launch_facts *facts, uint64_t *trusted);

#endif
