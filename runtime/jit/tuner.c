#include "runtime/jit/tuner.h"

#include "abi/facts.h"
#include "runtime/base/settings.h"
#include "runtime/jit/jobs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Shorter launches are over before a round is. */
enum { SHORTEST_LAUNCH_NS = 200000 };

struct candidate_job {
    struct weft_job job;
    struct weft_jit_kernel *jit;
    const struct weft_variant *incumbent;
    uint32_t style;
};

const struct weft_variant *weft_tuner_candidate(const struct weft_jit_kernel *jit,
                                                const struct weft_variant *variant)
{
    /* Both are read again after a change, so a candidate never meets another's incumbent. */
    const struct weft_variant *candidate = jit->trial.candidate;
    return candidate && jit->trial.incumbent == variant && jit->trial.candidate == candidate
               ? candidate
               : NULL;
}

static void end_job(struct candidate_job *job)
{
    weft_long_unlock(&job->jit->compiling);
    weft_module_unref(job->jit->module);
    free(job);
}

static void compile_candidate(struct weft_job *queued)
{
    struct candidate_job *job = (struct candidate_job *)queued;
    struct weft_jit_kernel *jit = job->jit;
    const struct weft_variant *incumbent = job->incumbent;
    struct weft_launch_facts facts = {0};
    struct weft_compile_failure failure;
    memcpy(facts.values, incumbent->values, jit->fact_count * sizeof *facts.values);
    struct weft_variant *candidate = weft_variant_compile(
        jit, &facts, incumbent->assumed, WEFT_FACT_HOT | incumbent->style | job->style,
        WEFT_BACKGROUND, &failure);
    struct weft_trial *trial = &jit->trial;
    trial->lead = 0;
    trial->rounds = 0;
    trial->spent_ns = 0;
    trial->incumbent = incumbent;
    trial->candidate = candidate;
    end_job(job);
}

static void start_candidate(struct weft_jit_kernel *jit, struct weft_variant *incumbent)
{
    if (!weft_long_try_lock(&jit->compiling))
        return;
    uint32_t style = incumbent->untried & -incumbent->untried;
    struct candidate_job *job = style && !jit->trial.candidate ? malloc(sizeof *job) : NULL;
    if (!job) {
        weft_long_unlock(&jit->compiling);
        return;
    }
    incumbent->untried &= ~style;
    *job = (struct candidate_job){{.run = compile_candidate}, jit, incumbent, style};
    weft_module_ref(jit->module);
    if (!weft_job_submit(&job->job, WEFT_BACKGROUND))
        end_job(job);
}

static void judge(struct weft_jit_kernel *jit, struct weft_variant *candidate)
{
    struct weft_trial *trial = &jit->trial;
    const struct weft_variant *incumbent = trial->incumbent;
    enum weft_verdict verdict = weft_trial_verdict(trial);
    if (verdict == WEFT_UNDECIDED ||
        !atomic_compare_exchange_strong(&trial->candidate, &candidate, NULL))
        return;
    trial->spent_ns = 0;
    if (verdict == WEFT_CANDIDATE_WINS) {
        uint32_t pointless = candidate->style & WEFT_STYLE_WIDER ? WEFT_STYLE_NARROWER : 0;
        candidate->untried = incumbent->untried & candidate->code.needs.styles & ~pointless;
        candidate->on_trial = false;
    }
    if (weft_setting_lists(WEFT_SETTING_LOG, "variants"))
        fprintf(stderr, "weft: the candidate of %s with style %#x %s\n", jit->kernel->name,
                candidate->style, verdict == WEFT_CANDIDATE_WINS ? "wins" : "loses");
}

void weft_tuner_advance(struct weft_jit_kernel *jit, const struct weft_variant *variant,
                        uint64_t spent_ns)
{
    struct weft_variant *candidate = jit->trial.candidate;
    if (spent_ns < SHORTEST_LAUNCH_NS || (!candidate && !variant->untried))
        return;
    jit->trial.spent_ns += spent_ns;
    if (candidate)
        judge(jit, candidate);
    else if (weft_trial_is_due(&jit->trial, jit->spent_ns, jit->compile_ns))
        start_candidate(jit, (struct weft_variant *)variant);
}
