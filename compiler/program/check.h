/* What a whole program must not have. Both look at what the latest walk found. */
#ifndef WEFT_COMPILER_PROGRAM_CHECK_H
#define WEFT_COMPILER_PROGRAM_CHECK_H

#include "compiler/program/reach.h"
#include "compiler/support/text.h"

/* By its name in the IR. */
bool weft_is_built_in(const char *name);

/* Every function and variable is defined, by the program or by Weft, and none is in assembly. */
bool weft_check_definitions(const struct weft_reach *reach, struct weft_text *log);
bool weft_check_no_recursion(const struct weft_reach *reach, struct weft_text *log);

#endif
