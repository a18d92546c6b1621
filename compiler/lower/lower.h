/* The stages that turn a kernel into a body (ir/inputs.h). They make no choices. Each file says
 * what its stage needs and guarantees. One that returns false has put the reason in the job's log.
 */
#ifndef WEFT_COMPILER_LOWER_LOWER_H
#define WEFT_COMPILER_LOWER_LOWER_H

#include "compiler/ir/build.h"
#include "compiler/ir/inputs.h"
#include "compiler/ir/origin.h"
#include "compiler/support/job.h"
#include "compiler/target/machine.h"

/* A body with its vector types split into scalars, and one with them whole. Either may be null. */
enum weft_form { WEFT_SPLIT, WEFT_WHOLE, WEFT_FORMS };
struct weft_forms {
    LLVMValueRef of[WEFT_FORMS];
};

/* In the order in which they run. */
void weft_mark_collectives(LLVMModuleRef module);
bool weft_retarget(struct weft_job *job);
bool weft_inline_calls(struct weft_job *job);
LLVMValueRef weft_bind_inputs(struct weft_job *job);
void weft_lower_work_items(const struct weft_job *job, LLVMValueRef body);
void weft_separate_memory(const struct weft_job *job, LLVMValueRef body);
void weft_simplify(const struct weft_job *job, struct weft_forms forms);
void weft_split_vectors(const struct weft_machine *machine, LLVMValueRef body);
void weft_mark_matches_rare(LLVMValueRef body);
void weft_add_yields(const struct weft_job *job, struct weft_forms forms);
void weft_make_callees_resumable(const struct weft_job *job, struct weft_forms forms);
void weft_add_lockstep(const struct weft_job *job, LLVMValueRef body);
void weft_add_reconvergence(LLVMValueRef body);

/* Parts of those, which later folders use too. */

/* Whether a function makes sense only inside a body. */
bool weft_is_primitive(LLVMValueRef function);
/* Afterwards vectors are only loaded, stored, passed, returned, built and taken apart. */
void weft_split_function(const struct weft_machine *machine, LLVMValueRef function);
/* The form that the analyses need: no switch or `unreachable`, one return, reducible loops with one
 * latch and a preheader, and a phi wherever a value leaves a loop. */
void weft_canonicalise(const struct weft_machine *machine, LLVMValueRef function);
/* Tells LLVM that an access overlaps nothing but private memory. */
void weft_tag_private_access(const struct weft_builder *b, LLVMValueRef access);
/* Or nothing but its own __local variable. */
void weft_tag_local_access(const struct weft_builder *b, LLVMValueRef access);

static inline bool weft_is_form(struct weft_forms forms, LLVMValueRef function)
{
    return function == forms.of[WEFT_SPLIT] || function == forms.of[WEFT_WHOLE];
}

#endif
