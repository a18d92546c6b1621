#ifndef WEFT_COMPILER_PROGRAM_INDIRECT_H
#define WEFT_COMPILER_PROGRAM_INDIRECT_H

#include "compiler/program/build.h"

/* In program IR, on a function whose address a SPIR-V module takes. */
#define WEFT_ADDRESSED_ATTRIBUTE "weft-addressed"

void weft_make_calls_direct(struct weft_build *build);

#endif
