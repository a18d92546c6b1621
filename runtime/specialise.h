/* Decides which variants of a kernel are compiled, and when. See docs/cache.md. */
#ifndef WEFT_RUNTIME_SPECIALISE_H
#define WEFT_RUNTIME_SPECIALISE_H

#include "runtime/routine.h"

/* The variant that would suit a launch better than the one it starts with. */
struct weft_wish {
    uint64_t assumed;
    uint64_t patience_ns; /* how much of the launch's work would repay it; or WEFT_FOREVER */
};

/* The variant to run with, if there is no need to wait for the compiler; or null. */
const struct weft_variant *weft_variant_ready(const struct weft_routine *routine,
                                              const struct weft_launch_facts *facts,
                                              uint64_t usable);

/* Waits for the compiler if it must. Null on failure. */
const struct weft_variant *weft_variant_get(struct weft_routine *routine,
                                            const struct weft_launch_facts *facts, uint64_t usable,
                                            struct weft_compile_failure *failure);

/* Starts on weft_variant_get in the background, for a launch that is still queued. */
void weft_variant_prefetch(struct weft_routine *routine, const struct weft_launch_facts *facts);

/* For each launch: at its start, once its patience has run out, and at its end. */
struct weft_wish weft_specialise_begin(struct weft_routine *routine,
                                       const struct weft_launch_facts *facts,
                                       const struct weft_variant *variant);
void weft_specialise_grant(struct weft_routine *routine, const struct weft_launch_facts *facts,
                           struct weft_wish wish);
void weft_specialise_end(struct weft_routine *routine, const struct weft_launch_facts *facts,
                         struct weft_wish wish, uint64_t spent_ns);

#endif
