/* One request on its way to a program binary. */
#ifndef WEFT_COMPILER_PROGRAM_BUILD_H
#define WEFT_COMPILER_PROGRAM_BUILD_H

#include "abi/binary.h"
#include "abi/message.h"
#include "compiler/program/options.h"

#include <llvm-c/Types.h>

#define WEFT_MAX_SOURCE_BYTES ((size_t)64 << 20) /* of a source, a header or an IL module */

/* Function attributes in program IR, for the options that each function was compiled under. */
#define WEFT_RELAXED_MATH_ATTRIBUTE "weft-relaxed-math"
#define WEFT_FLUSH_DENORMALS_ATTRIBUTE "weft-flush-denormals"
#define WEFT_UNIFORM_GROUPS_ATTRIBUTE "weft-uniform-groups"

struct weft_build {
    const struct weft_request *request;
    struct weft_options options;
    struct weft_pool pool;
    struct weft_text log;
    LLVMContextRef context;
    LLVMModuleRef module;
    struct weft_binary binary;

    /* What the result depends on, beside the request. */
    struct weft_included_file *included;
    size_t included_count;
    struct weft_missing_file *missing;
    size_t missing_count;
    bool not_cacheable;
};

#endif
