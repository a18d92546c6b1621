/* Program-scope variables. Objects hold no writable data, so these live in one block for each
 * built program, at weft_launch.program_variables. */
#ifndef WEFT_COMPILER_VARIABLES_VARIABLES_H
#define WEFT_COMPILER_VARIABLES_VARIABLES_H

#include "compiler/support/job.h"

/* Metadata in program IR: a variable's offset in the block. */
#define WEFT_VARIABLE_OFFSET "weft.offset"

/* At build time, on a whole program: gives each variable its offset, and moves initial values and
 * C++ constructors into the kernel WEFT_INITIALISER_KERNEL, which exists only if there are any. */
bool weft_lay_out_variables(LLVMModuleRef module, uint64_t *block_bytes, struct weft_text *log);

/* Whether a global value has an offset. */
bool weft_is_program_variable(LLVMValueRef global);

bool weft_place_variables(struct weft_job *job);

#endif
