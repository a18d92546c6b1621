/* Vector types and block copies as operations on scalars. */
#ifndef WEFT_COMPILER_LOWER_SPLIT_H
#define WEFT_COMPILER_LOWER_SPLIT_H

#include "compiler/target/machine.h"

/* Afterwards vectors are only loaded, stored, passed, returned, built and taken apart. */
void weft_split_function(const struct weft_machine *machine, LLVMValueRef function);

/* The form that the shape analysis needs: no switch or `unreachable`, one return, reducible loops
 * with one latch and a preheader, and a phi wherever a value leaves a loop. */
void weft_canonicalise(const struct weft_machine *machine, LLVMValueRef function);

#endif
