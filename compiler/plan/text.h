/* The text form of a plan. Read back, whole or in part, it constrains the planner.
 *
 *     kernel blur: vectors=split axis=x
 *     region 1: lanes=16 rows=2   # a comment
 *       line 12: a remark
 */
#ifndef WEFT_COMPILER_PLAN_TEXT_H
#define WEFT_COMPILER_PLAN_TEXT_H

#include "compiler/plan/plan.h"
#include "compiler/support/memory.h"
#include "compiler/support/text.h"

#include <stdint.h>

struct weft_constraints {
    struct weft_choices kernel; /* with those for every region */
    struct weft_map regions;    /* by number; see text.c */
    uint64_t seed;              /* if not 0, it draws every other choice at random */
};

/* False, with the reason in `log`, if it is no plan. What it says of other kernels is left out. */
bool weft_read_constraints(const char *text, const char *kernel, struct weft_constraints *read,
                           struct weft_text *log);
/* Each choice as it is forced, or WEFT_FREE. */
struct weft_choices weft_forced_for_kernel(const struct weft_constraints *constraints);
struct weft_choices weft_forced_for_region(const struct weft_constraints *constraints,
                                           size_t region);

/* Prints " name=value". */
void weft_print_choice(struct weft_text *text, enum weft_choice choice, int value);

#endif
