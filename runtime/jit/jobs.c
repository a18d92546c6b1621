#include "runtime/jit/jobs.h"

#include "runtime/os/fork.h"
#include "runtime/os/thread.h"

static struct weft_lock lock;

static struct {
    struct weft_list queued[WEFT_BACKGROUND + 1]; /* by priority */
    unsigned threads, in_background;
} jobs;

static bool may_start(enum weft_priority priority)
{
    return jobs.queued[priority].first &&
           (priority == WEFT_AWAITED || jobs.in_background < weft_compiler_limit(WEFT_BACKGROUND));
}

/* A thread ends once it has nothing to start: the next costs little beside a compile. */
static void *run_jobs(void *unused)
{
    weft_lock(&lock);
    while (may_start(WEFT_AWAITED) || may_start(WEFT_BACKGROUND)) {
        enum weft_priority priority = may_start(WEFT_AWAITED) ? WEFT_AWAITED : WEFT_BACKGROUND;
        struct weft_job *job = WEFT_ITEM_OF(jobs.queued[priority].first, struct weft_job, link);
        weft_list_remove(&jobs.queued[priority], &job->link);
        jobs.in_background += priority == WEFT_BACKGROUND;
        weft_unlock(&lock);
        job->run(job);
        weft_lock(&lock);
        jobs.in_background -= priority == WEFT_BACKGROUND;
    }
    jobs.threads--;
    weft_unlock(&lock);
    return unused;
}

bool weft_job_submit(struct weft_job *job, enum weft_priority priority)
{
    /* One compiler is left for the thread that cannot go on without it. */
    unsigned most_threads = weft_compiler_limit(WEFT_AWAITED) - 1;
    weft_lock(&lock);
    weft_list_append(&jobs.queued[priority], &job->link);
    if (jobs.threads < most_threads && may_start(priority))
        jobs.threads += weft_thread_start("weft-compile", run_jobs, NULL);
    bool will_run = jobs.threads > 0;
    if (!will_run)
        weft_list_remove(&jobs.queued[priority], &job->link);
    weft_unlock(&lock);
    return will_run;
}

static void at_fork(enum weft_fork_stage stage)
{
    if (stage == WEFT_IN_CHILD)
        jobs = (typeof(jobs)){0};
    weft_hold_across_fork(&lock, stage);
}

WEFT_AT_FORK(WEFT_FORK_COMPILE_JOBS, at_fork)
