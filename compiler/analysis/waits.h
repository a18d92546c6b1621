/* Which loops may wait for another work-item.
 *
 * Progress must not hang on recognising a wait, so the question is turned round: a loop that polls
 * memory may wait unless it provably ends by itself. A wrong "may" costs only a counter. */
#ifndef WEFT_COMPILER_ANALYSIS_WAITS_H
#define WEFT_COMPILER_ANALYSIS_WAITS_H

#include "compiler/ir/flow.h"

enum weft_waiting {
    WEFT_NEVER_WAITS,
    WEFT_MAY_WAIT,     /* though it looks like a retry, or like taking tickets */
    WEFT_LIKELY_WAITS, /* it ends on a value that it does not change itself */
};

/* Whether an instruction, or a function that it calls, can see what another work-item has just
 * written. `known` remembers the answers for functions. */
bool weft_polls(LLVMValueRef instruction, struct weft_map *known);
bool weft_function_polls(LLVMValueRef function, struct weft_map *known);

enum weft_waiting weft_loop_waiting(const struct weft_flow *flow, const struct weft_loop *loop,
                                    struct weft_map *known);

/* The weft_variant_traits of a module's functions together, once it has its yields. */
uint32_t weft_find_traits(LLVMModuleRef module);

#endif
