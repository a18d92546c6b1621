/* One request on its way to a program binary, and the steps that it takes. */
#ifndef WEFT_COMPILER_FRONTEND_BUILD_H
#define WEFT_COMPILER_FRONTEND_BUILD_H

#include "abi/binary.h"
#include "abi/message.h"
#include "compiler/frontend/options.h"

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

/* A context whose errors go to `log` and do not end the process. */
LLVMContextRef weft_create_context(struct weft_text *log);

/* Each of these sets build->module, or says in the log why not. */
bool weft_compile_source(struct weft_build *build);
enum weft_reply_status weft_link_inputs(struct weft_build *build);

/* Records on each defined function the weft_option_flags that matter after linking. */
void weft_mark_functions(LLVMModuleRef module, unsigned option_flags);

/* Checks a whole program, drops what no kernel reaches, and describes its kernels. */
bool weft_finish_executable(struct weft_build *build);

/* Does all that a build, compile or link request asks. The reply points into `build`. */
void weft_run_build(struct weft_build *build, const struct weft_request *request,
                    struct weft_reply *reply);
void weft_build_free(struct weft_build *build);

#endif
