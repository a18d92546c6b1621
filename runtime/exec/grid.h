/* Runs all the work-groups of one ND-range. */
#ifndef WEFT_RUNTIME_EXEC_GRID_H
#define WEFT_RUNTIME_EXEC_GRID_H

#include "runtime/core/context.h"
#include "runtime/core/ndrange.h"
#include "runtime/jit/variants.h"

struct weft_grid {
    struct weft_jit_kernel *jit;
    struct weft_launch block; /* but for program_variables */
    uint32_t flags;           /* the weft_fact_flags that hold */
    unsigned max_threads;
    uint64_t local_argument_bytes;        /* with their padding */
    const struct weft_argument *bindings; /* only for checks, which can do without */
};

/* Leaves it to the caller to add the flags about buffers, and local_argument_bytes. */
void weft_grid_init(struct weft_grid *grid, struct weft_jit_kernel *jit,
                    const struct weft_ndrange *range, const void *arguments, unsigned max_threads);

/* Judging by the kernel's last launch; or WEFT_UNKNOWN_COST. */
uint64_t weft_grid_expected_ns(const struct weft_grid *grid);

/* Sets module->variables, unless that is done. Any error is explained to `context`. */
cl_int weft_prepare_variables(struct weft_module *module, cl_context context);

/* Compiles the kernel first if need be. Any error is explained to `context`. */
cl_int weft_grid_run(const struct weft_grid *grid, cl_context context);

#endif
