/* Loops that take one work-item along a run of neighbouring elements, as in kernels written for
 * CPUs. Their iterations can fill the lanes, so that work-items need not. */
#ifndef WEFT_COMPILER_ANALYSIS_RUNS_H
#define WEFT_COMPILER_ANALYSIS_RUNS_H

#include "compiler/ir/flow.h"

#include <llvm-c/Target.h>

/* Whether LLVM's loop vectoriser can be expected to take the loop, with no gather or mask. */
bool weft_loop_is_run(LLVMTargetDataRef layout, const struct weft_flow *flow,
                      const struct weft_loop *loop);

#endif
