/* The stages that give every kernel one meaning. LLVM deletes code whose behaviour is undefined,
 * and sees more of it once specialising makes operands constant, so variants would differ.
 * docs/undefined.md says what each operation gives. */
#ifndef WEFT_COMPILER_LOWER_DEFINED_H
#define WEFT_COMPILER_LOWER_DEFINED_H

#include "compiler/ir/build.h"
#include "compiler/support/text.h"

/* Stages, in their order. Each file says what its stage needs and guarantees. */
void weft_narrow_component_stores(LLVMModuleRef module);
void weft_define_arithmetic(LLVMModuleRef module);
void weft_zero_variables(LLVMModuleRef module);
void weft_define_before_inlining(LLVMModuleRef module);
void weft_mark_nans(LLVMModuleRef module);
void weft_define_after_inlining(LLVMModuleRef module);
void weft_sink_nan_marks(LLVMModuleRef module);
void weft_lower_nan_marks(LLVMModuleRef module);

/* Describes in `log` whatever undefined behaviour the stages up to weft_define_after_inlining
 * have left, and returns whether there is none. */
bool weft_verify_defined(LLVMModuleRef module, struct weft_text *log);

/* The parts of those stages. */

/* promises.c */
void weft_drop_promises(LLVMValueRef function);
bool weft_is_promise(LLVMValueRef instruction);

/* overflow.c */
/* The instructions whose flags make poison of a result that the program can see. */
struct weft_list weft_find_visible_overflow(LLVMModuleRef module);
void weft_wrap_overflow(LLVMModuleRef module);

/* poison.c */
void weft_replace_poison(const struct weft_builder *b, LLVMValueRef function);
void weft_replace_poison_in_constants(LLVMModuleRef module);
bool weft_yields_poison(LLVMModuleRef module, LLVMValueRef instruction);

/* bounds.c */
void weft_clamp_accesses(const struct weft_builder *b);

#endif
