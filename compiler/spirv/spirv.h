/* From SPIR-V to program IR. */
#ifndef WEFT_COMPILER_SPIRV_SPIRV_H
#define WEFT_COMPILER_SPIRV_SPIRV_H

#include "compiler/program/build.h"

/* Sets build->module from the request's IL, or says in the log why not. Safe on any bytes. */
bool weft_read_spirv(struct weft_build *build);

#endif
