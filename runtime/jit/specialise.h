/* Decides which variants of a kernel are compiled, and when. See docs/cache.md. */
#ifndef WEFT_RUNTIME_JIT_SPECIALISE_H
#define WEFT_RUNTIME_JIT_SPECIALISE_H

#include "runtime/jit/variants.h"

/* The variant that would suit a launch better than the one it starts with. */
struct weft_tier_up {
    uint64_t assumed;
    uint64_t threshold_ns; /* how much of the launch's work would repay it; or WEFT_FOREVER */
    bool is_from_general;
};

/* The variant to run with, if there is no need to wait for the compiler; or null. */
const struct weft_variant *weft_variant_ready(const struct weft_jit_kernel *jit,
                                              const struct weft_launch_facts *facts,
                                              uint64_t usable);

/* Waits for the compiler if it must. Null on failure. */
const struct weft_variant *weft_variant_get(struct weft_jit_kernel *jit,
                                            const struct weft_launch_facts *facts, uint64_t usable,
                                            struct weft_compile_failure *failure);

/* Starts on weft_variant_get in the background, for a launch that is still queued. */
void weft_variant_prefetch(struct weft_jit_kernel *jit, const struct weft_launch_facts *facts);

/* For each launch: at its start, once it has passed the threshold, and at its end, with
 * the time that so many threads took together. */
struct weft_tier_up weft_specialise_begin(struct weft_jit_kernel *jit,
                                          const struct weft_launch_facts *facts,
                                          const struct weft_variant *variant);
void weft_specialise_start(struct weft_jit_kernel *jit, const struct weft_launch_facts *facts,
                           struct weft_tier_up tier_up);
void weft_specialise_end(struct weft_jit_kernel *jit, const struct weft_launch_facts *facts,
                         struct weft_tier_up tier_up, uint64_t spent_ns, uint64_t threads);

#endif
