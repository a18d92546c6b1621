/* The built-in library, as the rest of the compiler sees it. */
#ifndef WEFT_COMPILER_LIBRARY_LIBRARY_H
#define WEFT_COMPILER_LIBRARY_LIBRARY_H

#include "compiler/support/job.h"

/* Whether linking gives this function a meaning. False for what builtins/primitives.h lists. */
bool weft_library_defines(const char *mangled_name);

/* Whether linking puts a built-in function in the place of this intrinsic. */
bool weft_library_replaces(const char *intrinsic);

/* Defines every built-in that the module calls, with internal linkage. */
bool weft_link_builtins(struct weft_job *job);

#endif
