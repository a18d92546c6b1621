/* Program-scope variables. Objects hold no writable data, so these live in one block for each
 * built program, at weft_launch.program_variables. */
#ifndef WEFT_COMPILER_VARIABLES_VARIABLES_H
#define WEFT_COMPILER_VARIABLES_VARIABLES_H

#include "compiler/support/job.h"

/* Metadata in program IR: a variable's offset in the block. */
#define WEFT_VARIABLE_OFFSET "weft.offset"
/* Likewise: its name for the host, if that is not its own external name. */
#define WEFT_VARIABLE_HOST_NAME "weft.host_name"

struct weft_build;

/* At build time, on a whole program: gives each variable its offset, and moves initial values and
 * C++ constructors into the kernel WEFT_INITIALISER_KERNEL, which exists only if there are any. */
bool weft_lay_out_variables(LLVMModuleRef module, uint64_t *block_bytes, struct weft_text *log);

/* After that: lists in the binary those that the host can name. */
void weft_describe_variables(struct weft_build *build);

/* Whether a global value has an offset. */
bool weft_is_program_variable(LLVMValueRef global);

bool weft_place_variables(struct weft_job *job);

#endif
