#ifndef WEFT_COMPILER_IR_BITS_H
#define WEFT_COMPILER_IR_BITS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/* To test an element's low bit, instcombine may retype the whole vector as one of bits, with its
 * loads and phis. That cannot be widened, and LLVM 22 miscompiles such constants. This makes them
 * vectors of bytes, and returns whether it did; the old code is then left dead. */
bool weft_retype_bit_vectors(LLVMValueRef function);

#endif
