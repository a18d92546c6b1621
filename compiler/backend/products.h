/* Vector units multiply 32 bits by 32 at most, so LLVM works out the high half of a 64-bit product
 * lane by lane, and with it any 64-bit division by a constant. This builds both from vector
 * products, and leaves other instructions alone. */
#ifndef WEFT_COMPILER_BACKEND_PRODUCTS_H
#define WEFT_COMPILER_BACKEND_PRODUCTS_H

#include "compiler/ir/build.h"
#include "compiler/target/machine.h"

void weft_expand_long_product(const struct weft_machine *machine, const struct weft_builder *b,
                              LLVMValueRef instruction);

#endif
