#include "runtime/jit/specialise.h"

#include "abi/facts.h"
#include "runtime/base/hooks.h"
#include "runtime/base/log.h"
#include "runtime/base/settings.h"
#include "runtime/jit/jobs.h"
#include "runtime/jit/usage.h"

#include <stdlib.h>
#include <string.h>

#define LOAD(object) atomic_load_explicit(&(object), memory_order_relaxed)
#define STORE(object, value) atomic_store_explicit(&(object), value, memory_order_relaxed)

/* A variant is compiled once the kernel has run for as long as its last one took to compile, so
 * compiling never costs much more than the work it may speed up; and never sooner than this. */
#define LEAST_THRESHOLD_NS UINT64_C(3000000)
/* A fact is trusted again once it has held for this much work, doubled for each change so far. */
#define SETTLING_NS UINT64_C(25000000)

enum {
    MAX_HOT_VARIANTS = 8,
    MAX_RESETTLED_VARIANTS = 5, /* of those; the rest are kept for launches that none suits */
    MAX_BASE_VARIANTS = 64,     /* then image formats and samplers are left to run time */
    MAX_SETTLING_CHANGES = 16,
};

enum mode { UNREAD, NEVER, AUTO, ALWAYS };

static enum mode read_mode(void)
{
    const char *text = weft_setting(WEFT_SETTING_SPECIALISE);
    if (!text || strcmp(text, "auto") == 0)
        return AUTO;
    if (strcmp(text, "never") == 0)
        return NEVER;
    if (strcmp(text, "always") == 0)
        return ALWAYS;
    weft_warn(CL_INVALID_VALUE, "WEFT_SPECIALISE=%s is ignored: it must be never, auto or always",
              text);
    return AUTO;
}

static enum mode mode_for(const struct weft_jit_kernel *jit)
{
    static _Atomic enum mode mode;
    if (LOAD(mode) == UNREAD)
        STORE(mode, read_mode());
    return jit->module->binary.flags & WEFT_BINARY_NO_OPTIMISING || weft_hooks ? NEVER : LOAD(mode);
}

const struct weft_variant *weft_variant_ready(const struct weft_jit_kernel *jit,
                                              const struct weft_launch_facts *facts,
                                              uint64_t usable)
{
    const struct weft_variant *best = weft_variant_best(jit, facts, usable);
    if (best && mode_for(jit) == ALWAYS && best->assumed != (facts->held & usable))
        return NULL;
    return best;
}

static int compare_sets(const void *left, const void *right)
{
    return __builtin_popcountll(*(const uint64_t *)right) -
           __builtin_popcountll(*(const uint64_t *)left);
}

static uint64_t with_whole_global_size(uint64_t facts)
{
    return ~facts & WEFT_GLOBAL_SIZE_FACTS ? facts & ~WEFT_GLOBAL_SIZE_FACTS : facts;
}

static bool compile_hot(struct weft_jit_kernel *jit, const struct weft_launch_facts *facts,
                        uint64_t assumed, enum weft_priority priority)
{
    struct weft_compile_failure failure;
    struct weft_variant_order order = {facts->values, assumed, .hot = true};
    jit->hot_count++;
    bool is_compiled = weft_variant_compile(jit, order, priority, &failure);
    if (is_compiled)
        weft_usage_add_hot(jit, assumed);
    else
        weft_warn(CL_OUT_OF_RESOURCES, "kernel '%s' cannot be specialised: %s",
                  weft_kernel_label(jit->kernel), failure.reason);
    return is_compiled;
}

/* Starts where earlier runs of the application left off. */
static bool start_hot(struct weft_jit_kernel *jit, const struct weft_launch_facts *facts,
                      uint64_t usable)
{
    if (LOAD(jit->hot_count) >= WEFT_REMEMBERED_SETS)
        return false;
    struct weft_usage usage = weft_usage_recall(jit);
    uint64_t held = facts->held & usable, sets[WEFT_REMEMBERED_SETS], trusted;
    memcpy(sets, usage.sets, sizeof sets);
    qsort(sets, usage.set_count, sizeof *sets, compare_sets);
    for (size_t i = 0; i < usage.set_count; i++) {
        struct weft_variant_order order = {facts->values, sets[i], .hot = true};
        if (!(sets[i] & ~held) && weft_variant_recall(jit, order)) {
            jit->hot_count++;
            return true;
        }
    }
    return weft_usage_repays_wait(jit, &usage, facts, &trusted) &&
           compile_hot(jit, facts, with_whole_global_size(held & (trusted | jit->base_facts)),
                       WEFT_AWAITED);
}

static bool compile_first(struct weft_jit_kernel *jit, const struct weft_launch_facts *facts,
                          uint64_t usable, struct weft_compile_failure *failure)
{
    if (mode_for(jit) == AUTO && start_hot(jit, facts, usable))
        return true;
    bool hot = mode_for(jit) == ALWAYS;
    uint64_t assumed = facts->held & usable & (hot ? UINT64_MAX : jit->base_facts);
    if (!hot && jit->base_count++ >= MAX_BASE_VARIANTS)
        assumed &= WEFT_FLAG_FACTS;
    struct weft_variant_order order = {facts->values, assumed, .hot = hot};
    bool is_compiled = weft_variant_compile(jit, order, WEFT_AWAITED, failure);
    if (is_compiled && mode_for(jit) == AUTO)
        weft_usage_add_compile(jit);
    return is_compiled;
}

const struct weft_variant *weft_variant_get(struct weft_jit_kernel *jit,
                                            const struct weft_launch_facts *facts, uint64_t usable,
                                            struct weft_compile_failure *failure)
{
    const struct weft_variant *variant = weft_variant_ready(jit, facts, usable);
    if (variant)
        return variant;
    weft_long_lock(&jit->first_compile);
    variant = weft_variant_ready(jit, facts, usable);
    if (!variant && compile_first(jit, facts, usable, failure))
        variant = weft_variant_best(jit, facts, usable);
    weft_long_unlock(&jit->first_compile);
    return variant;
}

struct compile_job {
    struct weft_job job;
    struct weft_jit_kernel *jit;
    struct weft_launch_facts facts;
    uint64_t assumed;
    bool hot;
};

static void end_compile_job(struct compile_job *job)
{
    weft_long_unlock(&job->jit->compiling);
    weft_module_unref(job->jit->module);
    free(job);
}

static void run_compile_job(struct weft_job *queued)
{
    struct compile_job *job = (struct compile_job *)queued;
    struct weft_jit_kernel *jit = job->jit;
    struct weft_compile_failure failure;
    if (jit->module->refs == 1) {
        /* The program was released while the job was queued. */
    } else if (!job->hot) {
        /* The launch will try again, and report any failure. */
        weft_variant_get(jit, &job->facts, UINT64_MAX, &failure);
    } else {
        compile_hot(jit, &job->facts, job->assumed, WEFT_BACKGROUND);
        STORE(jit->wanting_ns, 0);
    }
    end_compile_job(job);
}

static void start_compile_job(struct weft_jit_kernel *jit, const struct weft_launch_facts *facts,
                              uint64_t assumed, bool hot)
{
    if (!weft_long_try_lock(&jit->compiling))
        return;
    /* Another launch may have had this variant compiled since this one began. */
    const struct weft_variant *best = weft_variant_best(jit, facts, UINT64_MAX);
    bool needless = hot && (LOAD(jit->hot_count) >= MAX_HOT_VARIANTS ||
                            (best && best->hot && !(assumed & ~best->assumed)));
    struct compile_job *job = needless ? NULL : malloc(sizeof *job);
    if (!job) {
        weft_long_unlock(&jit->compiling);
        return;
    }
    *job = (struct compile_job){{.run = run_compile_job}, jit, *facts, assumed, hot};
    weft_module_ref(jit->module);
    if (!weft_job_submit(&job->job, hot ? WEFT_BACKGROUND : WEFT_AWAITED)) {
        STORE(jit->wanting_ns, 0);
        end_compile_job(job);
    }
}

void weft_variant_prefetch(struct weft_jit_kernel *jit, const struct weft_launch_facts *facts)
{
    start_compile_job(jit, facts, 0, false);
}

static void note_changes(struct weft_jit_kernel *jit, const struct weft_launch_facts *facts)
{
    bool is_first = !LOAD(jit->has_history);
    for (unsigned fact = WEFT_LOCAL_SIZE_FACT; fact < jit->fact_count; fact++) {
        struct weft_fact_history *history = &jit->history[fact];
        if (LOAD(history->value) == facts->values[fact])
            continue;
        STORE(history->value, facts->values[fact]);
        if (is_first)
            continue;
        STORE(history->changed_at_ns, LOAD(jit->spent_ns));
        if (LOAD(history->changes) < MAX_SETTLING_CHANGES)
            STORE(history->changes, LOAD(history->changes) + 1);
        STORE(jit->varied, LOAD(jit->varied) | UINT64_C(1) << fact);
    }
    STORE(jit->has_history, true);
}

/* Applications work in phases, so a value that changed long ago may be there to stay. */
static uint64_t settled_facts(const struct weft_jit_kernel *jit, uint64_t varied)
{
    uint64_t settled = 0;
    WEFT_FOR_EACH_FACT (fact, varied) {
        const struct weft_fact_history *history = &jit->history[fact];
        if (LOAD(jit->spent_ns) >=
            LOAD(history->changed_at_ns) + (SETTLING_NS << LOAD(history->changes)))
            settled |= UINT64_C(1) << fact;
    }
    return settled;
}

static uint64_t trusted_facts(const struct weft_jit_kernel *jit, uint32_t hot_count)
{
    uint64_t trusted = jit->base_facts;
    if (hot_count >= MAX_HOT_VARIANTS - 1) /* the last must suit whatever comes */
        return trusted;
    uint64_t varied = LOAD(jit->varied);
    trusted |= ~varied;
    if (hot_count < MAX_RESETTLED_VARIANTS)
        trusted |= settled_facts(jit, varied);
    return with_whole_global_size(trusted);
}

struct weft_tier_up weft_specialise_begin(struct weft_jit_kernel *jit,
                                          const struct weft_launch_facts *facts,
                                          const struct weft_variant *variant)
{
    struct weft_tier_up none = {.threshold_ns = WEFT_FOREVER};
    uint32_t hot_count = LOAD(jit->hot_count);
    if (mode_for(jit) != AUTO || hot_count >= MAX_HOT_VARIANTS)
        return none;
    note_changes(jit, facts);
    uint64_t assumed = (facts->held & trusted_facts(jit, hot_count)) | variant->assumed;
    if (variant->hot && assumed == variant->assumed)
        return none;
    uint64_t price_ns = LOAD(jit->compile_ns);
    if (price_ns < LEAST_THRESHOLD_NS)
        price_ns = LEAST_THRESHOLD_NS;
    uint64_t paid_ns = LOAD(jit->wanting_ns);
    return (struct weft_tier_up){assumed, paid_ns < price_ns ? price_ns - paid_ns : 0,
                                 !variant->hot};
}

void weft_specialise_start(struct weft_jit_kernel *jit, const struct weft_launch_facts *facts,
                           struct weft_tier_up tier_up)
{
    start_compile_job(jit, facts, tier_up.assumed, true);
}

void weft_specialise_end(struct weft_jit_kernel *jit, const struct weft_launch_facts *facts,
                         struct weft_tier_up tier_up, uint64_t spent_ns, uint64_t threads)
{
    STORE(jit->spent_ns, LOAD(jit->spent_ns) + spent_ns);
    if (tier_up.threshold_ns == WEFT_FOREVER)
        return;
    STORE(jit->wanting_ns, LOAD(jit->wanting_ns) + spent_ns);
    if (tier_up.is_from_general && !jit->newest->hot)
        weft_usage_add_general(jit, facts, tier_up.assumed, spent_ns / threads);
    if (spent_ns >= tier_up.threshold_ns)
        weft_specialise_start(jit, facts, tier_up);
}
