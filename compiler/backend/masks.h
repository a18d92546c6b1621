#ifndef WEFT_COMPILER_BACKEND_MASKS_H
#define WEFT_COMPILER_BACKEND_MASKS_H

#include "compiler/ir/build.h"

/* Without mask registers, LLVM packs a vector of i1 into short integers wherever it leaves a block
 * and unpacks it at each use. This keeps such masks as wide as the comparisons that make them. */
void weft_keep_masks_wide(const struct weft_builder *b, LLVMValueRef function);

#endif
