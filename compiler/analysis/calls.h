#ifndef WEFT_COMPILER_ANALYSIS_CALLS_H
#define WEFT_COMPILER_ANALYSIS_CALLS_H

#include "compiler/ir/inspect.h"

/* Whether a tile can call one wide copy of a function, rather than call it for each lane. */
bool weft_can_widen_callee(LLVMValueRef function);
bool weft_is_called_per_lane(LLVMValueRef instruction);

#endif
