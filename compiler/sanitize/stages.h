/* The stages that instrument a kernel for `weft check`. Neither acts unless the target asks. */
#ifndef WEFT_COMPILER_SANITIZE_STAGES_H
#define WEFT_COMPILER_SANITIZE_STAGES_H

#include "compiler/support/job.h"

bool weft_mark_for_sanitizer(struct weft_job *job);
bool weft_instrument(struct weft_job *job);

#endif
