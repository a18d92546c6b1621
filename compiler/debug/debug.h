/* The stages that let a debugger see the variables of a kernel built with -g. */
#ifndef WEFT_COMPILER_DEBUG_DEBUG_H
#define WEFT_COMPILER_DEBUG_DEBUG_H

#include "compiler/support/job.h"

bool weft_watch_variables(struct weft_job *job);
/* For a kernel with sub-groups: one runs as a whole, so no single value would be right. */
void weft_unwatch_variables(LLVMModuleRef module);
void weft_mirror_variables(const struct weft_job *job);

#endif
