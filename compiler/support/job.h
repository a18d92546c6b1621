/* One kernel on its way from program IR to an object file. */
#ifndef WEFT_COMPILER_SUPPORT_JOB_H
#define WEFT_COMPILER_SUPPORT_JOB_H

#include "abi/facts.h"
#include "abi/target.h"
#include "compiler/support/text.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

struct weft_job {
    /* Program IR with only what the kernel reaches. Stages rewrite it in place. */
    LLVMModuleRef module;
    LLVMValueRef kernel;
    const uint32_t *argument_offsets; /* into weft_launch.arguments, one for each parameter */
    const struct weft_target *target;
    const struct weft_facts *facts;
    uint32_t sub_group_size;
    bool relaxed_math;   /* -cl-fast-relaxed-math */
    bool debug_info;     /* -g */
    bool line_table;     /* the object gets one, and is otherwise the same */
    bool optimise;       /* not -cl-opt-disable */
    const char *name;    /* of the kernel, as the application knows it */
    const char *plan;    /* the choices that are forced, as plan/text.h reads them; may be null */
    const char *changes; /* a line more of them, from the tuner; may be null */
    /* Stage names with commas between, or "all": the IR after each goes to `dump`. May be null. */
    const char *dump_stages;

    /* For the stages. */
    const struct weft_machine *machine;
    struct weft_table *checks; /* see sanitize/; null in a kernel without them */

    struct weft_text object;
    struct weft_text assembly; /* with a line table: the same code, as LLVM prints it */
    struct weft_text log;      /* why it failed */
    struct weft_text dump;
    struct weft_text report;       /* the plan, with remarks on slow lines */
    struct weft_text alternatives; /* lines to replace `changes`, each of which is worth timing */
};

static inline bool weft_knows(const struct weft_job *job, enum weft_fact_flags fact)
{
    return job->facts->flags & fact;
}

/* Runs every stage. On failure `log` says why. */
bool weft_compile_kernel(struct weft_job *job);
/* For tests: runs only the stages that are named, with commas between, in their usual order. */
bool weft_run_stages(struct weft_job *job, const char *names);

#endif
