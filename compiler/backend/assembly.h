/* Reads the assembly that LLVM prints with its comments and a line table. */
#ifndef WEFT_COMPILER_BACKEND_ASSEMBLY_H
#define WEFT_COMPILER_BACKEND_ASSEMBLY_H

#include "abi/profile.h"
#include "compiler/support/text.h"

/* Leaves out the debug information, and has a comment "# FILE:LINE" wherever the line changes. */
void weft_tidy_assembly(const char *assembly, struct weft_text *out);

/* Fills in `spills`. The rows are those of the same code's line table, in its order, and not yet
 * given the lines that it lacks. If they do not match the assembly, all get 0. */
void weft_count_spills(const char *assembly, struct weft_line_row *rows, size_t count);

#endif
