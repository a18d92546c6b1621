/* Covers the elements of an access with constant offsets by runs that each fit a register. */
#ifndef WEFT_COMPILER_PLAN_WINDOWS_H
#define WEFT_COMPILER_PLAN_WINDOWS_H

#include "compiler/plan/access.h"

/* In elements from the first lane's. A load's run may have gaps, but keeps between the lowest and
 * highest elements of the tile. A store's has none. */
struct weft_window {
    int64_t start;
    unsigned length;
};

/* How many lanes fill a register, or all that there are. */
unsigned weft_lanes_in_register(const struct weft_machine *machine,
                                const struct weft_access *access, unsigned lanes);

/* Of struct weft_window, for that many lanes from `first`. */
struct weft_list weft_find_windows(const struct weft_machine *machine,
                                   const struct weft_access *access, unsigned lanes, unsigned first,
                                   bool loads);

#endif
