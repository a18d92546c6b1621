/* What the compiler needs of LLVM's modules and error handling, and LLVM-C lacks. */
#ifndef WEFT_COMPILER_BRIDGE_MODULE_H
#define WEFT_COMPILER_BRIDGE_MODULE_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reads the function's body if its module is being read lazily. Damaged bitcode is fatal. */
void weft_materialise(LLVMValueRef function);
/* Ends lazy reading, with whatever bodies have not been deleted. */
void weft_materialise_rest(LLVMModuleRef module);

/* Makes a declaration of a function or variable. An alias is then fit only to be erased. */
void weft_delete_definition(LLVMValueRef global);
/* Removes a function, variable or alias that only unused constants still refer to. */
void weft_erase_global(LLVMValueRef global);

/* Turns the constant expressions and aggregates that use `constant` into instructions, wherever
 * an instruction uses them. */
void weft_expand_constant_users(LLVMValueRef constant);

/* The caller frees the result. A name that is not mangled is copied. */
char *weft_demangle(const char *name);

/* For LLVM's own allocations and for operator new. The handler must not return. */
void weft_on_out_of_memory(void (*handler)(void));

#ifdef __cplusplus
}
#endif

#endif
