/* Any function of three bits is one instruction with AVX-512. LLVM finds only those written as two
 * operations, which leaves out the majority of SHA-1 and SHA-2, and most of a bitsliced cipher. */
#ifndef WEFT_COMPILER_BACKEND_LOGIC_H
#define WEFT_COMPILER_BACKEND_LOGIC_H

#include "compiler/ir/build.h"

/* What was replaced is left as dead code. */
void weft_fuse_logic(const struct weft_builder *b, LLVMValueRef function);

#endif
