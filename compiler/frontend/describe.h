/* A kernel's description, which answers the application's queries with no compiler at hand. */
#ifndef WEFT_COMPILER_FRONTEND_DESCRIBE_H
#define WEFT_COMPILER_FRONTEND_DESCRIBE_H

#include "compiler/frontend/build.h"
#include "compiler/program/reach.h"

/* Describes the kernel that the latest walk started from, or says in the log why it cannot run. */
bool weft_describe_kernel(struct weft_build *build, const struct weft_reach *reach,
                          struct weft_kernel_description *description);

#endif
