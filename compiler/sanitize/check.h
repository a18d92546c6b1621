/* The stages that compile a kernel for `weft check`. Neither does anything unless the target asks.
 */
#ifndef WEFT_COMPILER_SANITIZE_CHECK_H
#define WEFT_COMPILER_SANITIZE_CHECK_H

#include "compiler/support/job.h"

bool weft_mark_for_checks(struct weft_job *job);
bool weft_add_checks(struct weft_job *job);

#endif
