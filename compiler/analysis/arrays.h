/* Variables whose layout is the compiler's to choose, since their addresses do not escape. */
#ifndef WEFT_COMPILER_ANALYSIS_ARRAYS_H
#define WEFT_COMPILER_ANALYSIS_ARRAYS_H

#include "compiler/ir/inspect.h"

/* An array can be interleaved: the copies of several lanes lie side by side, a unit at a time. */
struct weft_array {
    struct weft_list accesses;
    uint64_t unit; /* in bytes; 0 if it cannot be interleaved */
};

/* `variable` is an alloca, or a __local variable that only instructions use. */
struct weft_array weft_describe_array(LLVMValueRef function, LLVMValueRef variable);

/* The bytes of __local memory that a body uses, if all of it can be interleaved; else -1. */
int64_t weft_interleavable_local_bytes(LLVMValueRef body);

#endif
