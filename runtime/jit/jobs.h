/* Compile jobs that no thread waits for yet. However many there are, they get no more threads than
 * there are compilers to keep busy. */
#ifndef WEFT_RUNTIME_JIT_JOBS_H
#define WEFT_RUNTIME_JIT_JOBS_H

#include "runtime/base/list.h"
#include "runtime/jit/compiler.h"

/* The start of a struct that holds what the job needs. */
struct weft_job {
    void (*run)(struct weft_job *job); /* it may free the job */
    struct weft_link link;
};

/* Jobs start in order, and WEFT_AWAITED ones first. Fails, and never runs the job, if there is no
 * thread for it. A forked child forgets its parent's jobs. */
bool weft_job_submit(struct weft_job *job, enum weft_priority priority);

#endif
