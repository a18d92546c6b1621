#ifndef WEFT_COMPILER_LOWER_FIELDS_H
#define WEFT_COMPILER_LOWER_FIELDS_H

#include "abi/facts.h"
#include "compiler/ir/build.h"

#include <llvm-c/Types.h>

/* `structure` is the address of the argument with this index. */
/* Puts in the known integers of a structure, as C++ kernels get their sizes and strides. */
void weft_bind_fields(const struct weft_facts *facts, unsigned index, LLVMValueRef structure);
/* Loads an image's description once, at the builder's position. Its pixels then count as a buffer.
 */
void weft_hoist_descriptor(const struct weft_builder *b, LLVMValueRef image, bool is_small);

#endif
