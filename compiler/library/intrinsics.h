/* LLVM's intrinsics for maths that no CPU has an instruction for. */
#ifndef WEFT_COMPILER_LIBRARY_INTRINSICS_H
#define WEFT_COMPILER_LIBRARY_INTRINSICS_H

#include <llvm-c/Types.h>

/* Leaves declarations of built-in functions in their place. */
void weft_replace_maths_intrinsics(LLVMModuleRef module);

#endif
