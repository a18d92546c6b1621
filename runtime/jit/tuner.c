#include "runtime/jit/tuner.h"

#include "runtime/base/log.h"
#include "runtime/base/settings.h"
#include "runtime/jit/jobs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_LAUNCH_NS = 200000, /* shorter ones are over before a round is */
    MOST_TRIALS = 16,            /* of a kernel, whose code stays loaded */
};

/* It holds the JIT kernel's `compiling`. */
struct tuner_job {
    struct weft_job job;
    struct weft_jit_kernel *jit;
    struct weft_variant *incumbent, *candidate;
    bool candidate_won;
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

static void end_job(struct tuner_job *job)
{
    weft_long_unlock(&job->jit->compiling);
    weft_module_unref(job->jit->module);
    free(job);
}

/* The caller has taken `compiling`. */
static void submit(struct tuner_job filled)
{
    struct tuner_job *job = malloc(sizeof *job);
    if (!job) {
        weft_long_unlock(&filled.jit->compiling);
        return;
    }
    *job = filled;
    weft_module_ref(job->jit->module);
    if (!weft_job_submit(&job->job, WEFT_BACKGROUND))
        end_job(job);
}

/* The caller frees it. */
static char *take_first_line(_Atomic(char *) *lines)
{
    char *rest = *lines, *line = strsep(&rest, "\n");
    *lines = rest && *rest ? strdup(rest) : NULL;
    return line;
}

static void compile_candidate(struct weft_job *queued)
{
    struct tuner_job *job = (struct tuner_job *)queued;
    struct weft_variant *incumbent = job->incumbent;
    char *changes = take_first_line(&incumbent->untried);
    struct weft_variant_order order = {incumbent->values, incumbent->assumed, true, changes};
    struct weft_compile_failure failure;
    struct weft_variant *candidate =
        weft_variant_compile(job->jit, order, WEFT_BACKGROUND, &failure);
    free(changes);
    struct weft_trial *trial = &job->jit->trial;
    trial->lead = 0;
    trial->rounds = 0;
    trial->spent_ns = 0;
    trial->incumbent = incumbent;
    trial->candidate = candidate;
    end_job(job);
}

/* The winner's own alternatives build on what made it win, so they come first. */
static void inherit_untried(struct weft_variant *winner, struct weft_variant *loser)
{
    char *own = winner->untried, *inherited = atomic_exchange(&loser->untried, NULL);
    size_t size = own && inherited ? strlen(own) + strlen(inherited) + 1 : 0;
    char *both = size ? malloc(size) : NULL;
    if (both)
        snprintf(both, size, "%s%s", own, inherited);
    winner->untried = both ? both : own ? own : inherited;
    free(both ? own : NULL);
    free(own ? inherited : NULL);
}

static void record_verdict(struct weft_job *queued)
{
    struct tuner_job *job = (struct tuner_job *)queued;
    if (job->candidate_won)
        inherit_untried(job->candidate, job->incumbent);
    weft_variant_remember(job->jit, job->candidate_won ? job->candidate : job->incumbent);
    if (weft_setting_lists(WEFT_SETTING_LOG, "variants"))
        weft_log("weft: the candidate of %s %s after %u rounds, with %s\n",
                 weft_kernel_label(job->jit->kernel), job->candidate_won ? "wins" : "loses",
                 job->jit->trial.rounds, job->candidate->changes);
    end_job(job);
}

static void start_trial(struct weft_jit_kernel *jit, struct weft_variant *incumbent)
{
    if (!weft_long_try_lock(&jit->compiling))
        return;
    if (incumbent->untried && !jit->trial.candidate && jit->trial_count++ < MOST_TRIALS)
        submit((struct tuner_job){{.run = compile_candidate}, jit, .incumbent = incumbent});
    else
        weft_long_unlock(&jit->compiling);
}

static void judge(struct weft_jit_kernel *jit, struct weft_variant *candidate)
{
    struct weft_trial *trial = &jit->trial;
    enum weft_verdict verdict = weft_trial_verdict(trial);
    if (verdict == WEFT_UNDECIDED || !weft_long_try_lock(&jit->compiling))
        return;
    if (!atomic_compare_exchange_strong(&trial->candidate, &candidate, NULL)) {
        weft_long_unlock(&jit->compiling);
        return;
    }
    trial->spent_ns = 0;
    candidate->on_trial = verdict != WEFT_CANDIDATE_WINS;
    submit((struct tuner_job){
        {.run = record_verdict}, jit, trial->incumbent, candidate, !candidate->on_trial});
}

void weft_tuner_advance(struct weft_jit_kernel *jit, const struct weft_variant *variant,
                        uint64_t spent_ns)
{
    struct weft_variant *candidate = jit->trial.candidate;
    if (spent_ns < SHORTEST_LAUNCH_NS ||
        (!candidate && (!variant->untried || jit->trial_count >= MOST_TRIALS)))
        return;
    jit->trial.spent_ns += spent_ns;
    if (candidate)
        judge(jit, candidate);
    else if (weft_trial_is_due(&jit->trial, jit->spent_ns, jit->compile_ns))
        start_trial(jit, (struct weft_variant *)variant);
}
