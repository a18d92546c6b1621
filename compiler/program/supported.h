/* What the kernel compiler can make machine code of. A build refuses the rest, so that no launch
 * has to. */
#ifndef WEFT_COMPILER_PROGRAM_SUPPORTED_H
#define WEFT_COMPILER_PROGRAM_SUPPORTED_H

#include <llvm-c/Types.h>

/* Null if the instruction is supported, or else a name for what it does. */
const char *weft_unsupported_operation(LLVMValueRef instruction);

/* Removes assembly statements that hold no instruction, which programs use to restrain a GPU's
 * optimiser. */
void weft_remove_empty_assembly(LLVMModuleRef module);

#endif
