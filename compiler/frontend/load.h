/* From an executable's program IR, or from source, to a job for one kernel. */
#ifndef WEFT_COMPILER_FRONTEND_LOAD_H
#define WEFT_COMPILER_FRONTEND_LOAD_H

#include "abi/message.h"
#include "compiler/support/job.h"

/* Goes before the name of all that the program defines, the kernel too, so that none can clash
 * with a built-in or an import. */
#define WEFT_USER_PREFIX "cl."

/* Fills in what the job takes from the program; the caller sets the target, facts and dump stages.
 * The job must not move, and must be given to weft_job_free whatever the result. */
enum weft_reply_status weft_load_kernel(struct weft_job *job, struct weft_bytes bytes,
                                        const char *kernel);

/* Builds for a device that has everything, and loads. The target is x86-64 with AVX2 and FMA, and
 * the facts are the two WEFT_FACT_SMALL ones, unless the caller then sets others. */
bool weft_job_from_source(struct weft_job *job, const char *source, const char *kernel,
                          const char *options);

/* A request to build for a device that has everything, from the working directory. */
struct weft_request weft_source_request(struct weft_bytes source, const char *options);

void weft_job_free(struct weft_job *job);

#endif
