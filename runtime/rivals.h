/* Compiles a hot variant again in each style that the compiler was unsure of, one at a time, and
 * keeps whichever wins a contest. */
#ifndef WEFT_RUNTIME_RIVALS_H
#define WEFT_RUNTIME_RIVALS_H

#include "runtime/routine.h"

enum { WEFT_FEWEST_CONTESTED_GROUPS = 16 };

/* The variant that should take turns with this one, or null. */
const struct weft_variant *weft_rival_of(const struct weft_routine *routine,
                                         const struct weft_variant *variant);

/* After a launch that no further specialising would help. */
void weft_rivals_advance(struct weft_routine *routine, const struct weft_variant *variant,
                         uint64_t spent_ns);

#endif
