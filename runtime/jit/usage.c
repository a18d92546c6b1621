/* Processes that race to update a record can only spoil a guess. */
#include "runtime/jit/usage.h"

#include <string.h>

/* Writing a record takes a fraction of a millisecond. Later ones grow rarer, for slow disks. */
#define LEAST_RECORDED_NS UINT64_C(10000000)
/* A shorter one may be running inside the call that enqueues it. */
#define SHORTEST_WRITING_LAUNCH_NS UINT64_C(200000)
/* A hot variant takes about twice as long to compile as a general one. */
#define HOT_COMPILE_FACTOR 2
#define LEAST_REPAYMENT_NS UINT64_C(200000000)

struct weft_usage weft_usage_recall(const struct weft_jit_kernel *jit)
{
    struct weft_usage usage;
    if (!weft_recall_note(jit, &usage, sizeof usage) || usage.set_count > WEFT_REMEMBERED_SETS)
        return (struct weft_usage){0};
    return usage;
}

/* A launch and the compile that it has started often end together. */
static struct weft_usage begin_update(struct weft_jit_kernel *jit)
{
    weft_long_lock(&jit->noting);
    return weft_usage_recall(jit);
}

static void end_update(struct weft_jit_kernel *jit, const struct weft_usage *usage)
{
    weft_remember_note(jit, usage, sizeof *usage);
    weft_long_unlock(&jit->noting);
}

static uint64_t find_varied(const struct weft_usage *usage, const struct weft_launch_facts *facts)
{
    uint64_t varied = usage->varied;
    WEFT_FOR_EACH_FACT (fact, usage->wanted & ~WEFT_FLAG_FACTS)
        if (usage->values[fact] != facts->values[fact])
            varied |= UINT64_C(1) << fact;
    return varied;
}

void weft_usage_add_general(struct weft_jit_kernel *jit, const struct weft_launch_facts *facts,
                            uint64_t wanted, uint64_t real_ns)
{
    uint64_t recorded_ns = jit->recorded_ns, all_ns = jit->general_ns += real_ns;
    if (real_ns < SHORTEST_WRITING_LAUNCH_NS ||
        all_ns < recorded_ns + recorded_ns / 2 + LEAST_RECORDED_NS ||
        !atomic_compare_exchange_strong(&jit->recorded_ns, &recorded_ns, all_ns))
        return;
    struct weft_usage usage = begin_update(jit);
    usage.general_ns += all_ns - recorded_ns;
    usage.varied = find_varied(&usage, facts) | jit->varied;
    usage.wanted = wanted;
    WEFT_FOR_EACH_FACT (fact, wanted & ~WEFT_FLAG_FACTS)
        usage.values[fact] = facts->values[fact];
    end_update(jit, &usage);
}

void weft_usage_add_compile(struct weft_jit_kernel *jit)
{
    uint64_t compile_ns = jit->compile_ns;
    if (compile_ns * HOT_COMPILE_FACTOR <= LEAST_REPAYMENT_NS)
        return;
    struct weft_usage usage = begin_update(jit);
    usage.compile_ns = compile_ns;
    end_update(jit, &usage);
}

void weft_usage_add_hot(struct weft_jit_kernel *jit, uint64_t assumed)
{
    struct weft_usage usage = begin_update(jit);
    bool is_known = false;
    for (size_t i = 0; i < usage.set_count; i++)
        is_known |= usage.sets[i] == assumed;
    if (!is_known) {
        memmove(usage.sets + 1, usage.sets, sizeof usage.sets - sizeof *usage.sets);
        usage.sets[0] = assumed;
        usage.set_count += usage.set_count < WEFT_REMEMBERED_SETS;
    }
    usage.general_ns = 0;
    end_update(jit, &usage);
}

bool weft_usage_repays_wait(struct weft_jit_kernel *jit, const struct weft_usage *usage,
                            const struct weft_launch_facts *facts, uint64_t *trusted)
{
    if (usage->general_ns < LEAST_REPAYMENT_NS ||
        usage->general_ns / HOT_COMPILE_FACTOR < usage->compile_ns)
        return false;
    *trusted = usage->wanted & ~find_varied(usage, facts);
    /* So that neither a compile that is cut short nor a read-only cache holds up every run. */
    struct weft_usage spent = begin_update(jit);
    spent.general_ns = 0;
    end_update(jit, &spent);
    return weft_usage_recall(jit).general_ns == 0;
}
