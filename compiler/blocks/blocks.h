/* Blocks. Each one that is enqueued is a hidden kernel of its program (abi/enqueue.h). */
#ifndef WEFT_COMPILER_BLOCKS_BLOCKS_H
#define WEFT_COMPILER_BLOCKS_BLOCKS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/* Enqueued blocks, and the variables' initialiser: the kernels that an application cannot name. */
bool weft_is_hidden_kernel(LLVMValueRef kernel);

/* Before linking: two objects may each have a block of one name. */
void weft_keep_blocks_private(LLVMModuleRef module);

/* At build time, on a whole program. Afterwards hidden kernels may only be added at the end. */
void weft_number_blocks(LLVMModuleRef module);

/* On what Clang has just made, before anything verifies it. */
void weft_repair_handle_comparisons(LLVMModuleRef module);

#endif
