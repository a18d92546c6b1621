#ifndef WEFT_COMPILER_LOWER_IRREDUCIBLE_H
#define WEFT_COMPILER_LOWER_IRREDUCIBLE_H

#include <llvm-c/Types.h>

/* Gives every cycle one entry, so that it is a natural loop. May add switches. */
void weft_make_reducible(LLVMValueRef function);
/* As a stage. */
void weft_make_all_reducible(LLVMModuleRef module);

#endif
