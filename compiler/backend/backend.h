/* From the entry function to an object file. Each file says what its stage needs and guarantees. */
#ifndef WEFT_COMPILER_BACKEND_BACKEND_H
#define WEFT_COMPILER_BACKEND_BACKEND_H

#include "compiler/emit/emit.h"
#include "compiler/target/machine.h"

void weft_tidy(const struct weft_job *job, const struct weft_plan *plan, LLVMValueRef entry);
void weft_fit_to_machine(const struct weft_job *job);
/* False, with the reason in the job's log, if LLVM cannot. */
bool weft_write_object(struct weft_job *job, const struct weft_plan *plan,
                       struct weft_emitted entry);
/* It leaves the module as it is. */
void weft_dump_assembly(struct weft_job *job, const struct weft_plan *plan, LLVMValueRef entry);

#endif
