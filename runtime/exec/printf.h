/* OpenCL C's printf formats. */
#ifndef WEFT_RUNTIME_EXEC_PRINTF_H
#define WEFT_RUNTIME_EXEC_PRINTF_H

#include "abi/printf.h"

#include <stdbool.h>
#include <stdio.h>

/* Prints in one piece, whatever the locale. A conversion that is malformed, or lacks an argument
 * of its kind, is printed as it was written and makes the result false. */
bool weft_print_formatted(FILE *stream, const char *format, const struct weft_printf_type *types,
                          const uint64_t *values);

#endif
