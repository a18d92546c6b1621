/* From SPIR-V to program IR, through Khronos's translator. */
#ifndef WEFT_COMPILER_SPIRV_SPIRV_H
#define WEFT_COMPILER_SPIRV_SPIRV_H

#include "compiler/frontend/build.h"

/* Sets build->module from the request's IL, or says in the log why not. */
bool weft_import_spirv(struct weft_build *build);

/* The rest are its steps. */

/* An instruction that the translator lacks or gets wrong passes through it as a call to a function
 * with this prefix and then the opcode in its name. */
#define WEFT_SPIRV_OPERATION_PREFIX "weft.spirv."

/* Applies the request's specialisation constants, and leaves only what the translator reads.
 * Safe on any bytes. */
bool weft_prelower_spirv(const struct weft_request *request, struct weft_text *lowered,
                         struct weft_text *log);

bool weft_run_translator(const char *path, struct weft_bytes il, struct weft_text *bitcode,
                         struct weft_text *log);

/* Replaces those calls, and `frem`, for which no CPU has an instruction. */
bool weft_lower_spirv_operations(LLVMModuleRef module, struct weft_text *log);

#endif
