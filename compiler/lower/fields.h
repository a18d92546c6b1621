#ifndef WEFT_COMPILER_LOWER_FIELDS_H
#define WEFT_COMPILER_LOWER_FIELDS_H

#include "abi/facts.h"

#include <llvm-c/Types.h>

/* `structure` is the address of the argument with this index. */
void weft_bind_fields(const struct weft_facts *facts, unsigned index, LLVMValueRef structure);

#endif
