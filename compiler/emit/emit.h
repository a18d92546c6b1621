/* Writes the function that the runtime calls, as the plan says. */
#ifndef WEFT_COMPILER_EMIT_EMIT_H
#define WEFT_COMPILER_EMIT_EMIT_H

#include "abi/launch.h"
#include "compiler/plan/plan.h"
#include "compiler/transform/transform.h"

/* What transform/ has made of a body. */
struct weft_transformed {
    LLVMValueRef body;
    struct weft_iteration_space space;
    uint64_t local_bytes;
    struct weft_list privatised;
    struct weft_regions regions;
};

struct weft_emitted {
    LLVMValueRef function;
    struct weft_variant_needs needs; /* all but the stack's and the traits */
};

/* Deletes the body and its regions. */
struct weft_emitted weft_emit_entry(const struct weft_job *job, const struct weft_plan *plan,
                                    const struct weft_transformed *kernel);

#endif
