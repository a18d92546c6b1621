/* The stages that pipeline.c lists. Each file says what its stage needs and guarantees.
 * A stage returns false, with a reason in the job's log, if the kernel cannot be compiled. */
#ifndef WEFT_COMPILER_STAGES_H
#define WEFT_COMPILER_STAGES_H

#include "compiler/body.h"
#include "compiler/target/machine.h"

/* lower/ */
bool weft_retarget(struct weft_job *job);
bool weft_inline_calls(struct weft_job *job);
bool weft_bind_inputs(struct weft_job *job);
bool weft_lower_work_items(struct weft_job *job);
bool weft_separate_memory(struct weft_job *job);
bool weft_choose_form(struct weft_job *job);
bool weft_simplify(struct weft_job *job);
bool weft_split_vectors(struct weft_job *job);
bool weft_collect_totals(struct weft_job *job);
bool weft_place_local_variables(struct weft_job *job);
bool weft_place_private_variables(struct weft_job *job);

/* order/ */
bool weft_choose_order(struct weft_job *job);
bool weft_unroll_row_walks(struct weft_job *job);
bool weft_choose_streams(struct weft_job *job);

/* regions/ */
bool weft_add_stops(struct weft_job *job);
bool weft_cut_regions(struct weft_job *job);

/* vectorise/ */
bool weft_choose_tiles(struct weft_job *job);

/* entry/ */
bool weft_build_entry(struct weft_job *job);

/* debug/ */
bool weft_watch_variables(struct weft_job *job);
bool weft_unwatch_lanes(struct weft_job *job);
bool weft_mirror_variables(struct weft_job *job);

/* codegen/ */
bool weft_tidy(struct weft_job *job);
bool weft_fit_to_machine(struct weft_job *job);
bool weft_emit_object(struct weft_job *job);
/* Not a stage: it leaves the module as it is. */
void weft_dump_assembly(struct weft_job *job);

#endif
