/* Times the other plans that the compiler thought worth a trial against a hot variant, one at a
 * time. The winner takes the variant's place, here and in the cache. */
#ifndef WEFT_RUNTIME_JIT_TUNER_H
#define WEFT_RUNTIME_JIT_TUNER_H

#include "runtime/jit/variants.h"

enum { WEFT_FEWEST_TRIAL_GROUPS = 16 };

/* The variant that should take turns with this one, or null. */
const struct weft_variant *weft_tuner_candidate(const struct weft_jit_kernel *jit,
                                                const struct weft_variant *variant);

/* After a launch that no further specialising would help. */
void weft_tuner_advance(struct weft_jit_kernel *jit, const struct weft_variant *variant,
                        uint64_t spent_ns);

#endif
