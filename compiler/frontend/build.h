/* The steps that take a request to a program binary. */
#ifndef WEFT_COMPILER_FRONTEND_BUILD_H
#define WEFT_COMPILER_FRONTEND_BUILD_H

#include "compiler/program/build.h"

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
