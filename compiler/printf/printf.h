#ifndef WEFT_COMPILER_PRINTF_PRINTF_H
#define WEFT_COMPILER_PRINTF_PRINTF_H

#include "compiler/support/job.h"

bool weft_lower_printf(struct weft_job *job);

#endif
