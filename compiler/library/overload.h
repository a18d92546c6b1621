/* Gives a body to an overload that the library has only in another form. */
#ifndef WEFT_COMPILER_LIBRARY_OVERLOAD_H
#define WEFT_COMPILER_LIBRARY_OVERLOAD_H

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stddef.h>

/* Converts between pointers in any address space and integers. Null if the types allow none. */
LLVMValueRef weft_build_conversion(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type);

/* Calls with the arguments and the result converted. Null if they do not fit the callee. */
LLVMValueRef weft_build_converted_call(LLVMBuilderRef builder, LLVMValueRef callee,
                                       LLVMValueRef *arguments, unsigned count,
                                       LLVMTypeRef result_type);

/* Each of these defines the declaration `overload`, or returns false if its type does not fit. */
bool weft_define_forwarding(LLVMValueRef overload, LLVMValueRef target);
bool weft_define_elementwise(LLVMValueRef overload, LLVMValueRef scalar);

/* As the scalar's own instructions on whole vectors. False, with nothing changed, if it branches
 * on its arguments, other than to a slow path, or does something that has no vector form. */
bool weft_define_widened(LLVMValueRef overload, LLVMValueRef scalar, unsigned width);

#endif
