/* Which code of a body or region has side effects, so that it cannot be skipped or run again. */
#ifndef WEFT_COMPILER_ANALYSIS_EFFECTS_H
#define WEFT_COMPILER_ANALYSIS_EFFECTS_H

#include "compiler/ir/flow.h"

/* What a tile writes to its own block is lost with it, and every tile writes the same shared
 * values, so neither counts. */
bool weft_has_effect(LLVMValueRef instruction);
bool weft_block_has_effect(const struct weft_block *block);
/* Whether that block, or any that can follow it, has one. */
bool weft_reaches_effect(const struct weft_block *block);

#endif
