/* The files that a source may include: Weft's own headers, embedded headers, then the disk. */
#ifndef WEFT_COMPILER_FRONTEND_FILES_H
#define WEFT_COMPILER_FRONTEND_FILES_H

#include "abi/check.h"
#include "compiler/bridge/clang.h"
#include "compiler/frontend/build.h"

/* Returns 0 or an errno value, and notes in `build` what the answer depended on. */
int weft_open_include(struct weft_build *build, const char *path, struct weft_clang_file *file);

#endif
