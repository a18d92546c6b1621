/* What reports call a kernel whose name C++ has mangled. */
#ifndef WEFT_COMPILER_PROGRAM_LABEL_H
#define WEFT_COMPILER_PROGRAM_LABEL_H

#include "abi/binary.h"
#include "compiler/program/pool.h"

/* The name demangled and shortened, or the name itself if it is not mangled. */
const char *weft_short_name(struct weft_pool *pool, const char *name);

/* Gives each mangled kernel a label. Those whose short names are alike keep their parameters. */
void weft_label_kernels(struct weft_pool *pool, struct weft_kernel_description *kernels,
                        size_t count);

#endif
