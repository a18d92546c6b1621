/* Replaces types throughout a module, with LLVM's value mapper. */
#ifndef WEFT_COMPILER_BRIDGE_RETYPE_H
#define WEFT_COMPILER_BRIDGE_RETYPE_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `replace` sees every type but structs, arrays and function types, which are rebuilt from their
 * parts. A function whose type changes is recreated, and `*tracked` follows it. */
void weft_retype_module(LLVMModuleRef module, LLVMTypeRef (*replace)(LLVMTypeRef),
                        LLVMValueRef *tracked);

#ifdef __cplusplus
}
#endif

#endif
