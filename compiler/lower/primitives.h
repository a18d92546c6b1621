/* The functions that only make sense inside a kernel's own body. */
#ifndef WEFT_COMPILER_LOWER_PRIMITIVES_H
#define WEFT_COMPILER_LOWER_PRIMITIVES_H

#include "compiler/ir/build.h"
#include "compiler/support/job.h"

bool weft_is_primitive(LLVMValueRef function);
bool weft_has_barriers(const struct weft_job *job);
/* Builds a call to WEFT_BARRIER or one of its relatives. */
LLVMValueRef weft_mark_stop(const struct weft_builder *b, const char *name);

#endif
