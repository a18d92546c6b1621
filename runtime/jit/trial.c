#include "runtime/jit/trial.h"

/* Leads are in thousandths of the two variants' mean time. Capping a round's lead keeps a thread
 * that lost its CPU from deciding the trial. A few rounds do if the lead is clear. */
enum {
    GREATEST_LEAD = 400,
    WINNING_LEAD = 30,
    CLEAR_LEAD = 200,
    FEWEST_ROUNDS = 12,
    MOST_ROUNDS = 128
};

#define LONGEST_TRIAL_NS UINT64_C(500000000)

/* A candidate may well lose, so the kernel must first run for several times as long as it compiles.
 * An incumbent from the cache seems to have cost nothing, yet its candidate may take a core for a
 * tenth of a second, which a kernel with little to do never repays. */
enum { PATIENCE = 3, LEAST_PATIENCE_NS = 30000000, LEAST_WORK_NS = 150000000 };

bool weft_trial_is_due(const struct weft_trial *trial, uint64_t work_ns, uint64_t compile_ns)
{
    uint64_t waited_ns = trial->spent_ns;
    return work_ns >= LEAST_WORK_NS && waited_ns >= LEAST_PATIENCE_NS &&
           waited_ns >= PATIENCE * compile_ns;
}

void weft_turn_taken(struct weft_turns *turns, uint64_t groups, uint64_t ns)
{
    double *times = turns->ns_per_group;
    times[weft_is_candidates_turn(turns)] += (double)(ns + 1) / (double)groups;
    if (++turns->taken % 4)
        return;
    int64_t lead = (int64_t)(2000 * (times[0] - times[1]) / (times[0] + times[1]));
    turns->lead += lead > GREATEST_LEAD    ? GREATEST_LEAD
                   : lead < -GREATEST_LEAD ? -GREATEST_LEAD
                                           : lead;
    turns->rounds++;
    times[0] = times[1] = 0;
}

void weft_trial_add(struct weft_trial *trial, const struct weft_turns *turns)
{
    atomic_fetch_add_explicit(&trial->lead, turns->lead, memory_order_relaxed);
    atomic_fetch_add_explicit(&trial->rounds, turns->rounds, memory_order_relaxed);
}

enum weft_verdict weft_trial_verdict(const struct weft_trial *trial)
{
    uint32_t rounds = trial->rounds;
    int64_t lead = rounds < FEWEST_ROUNDS ? 0 : trial->lead / rounds;
    if (rounds < MOST_ROUNDS && lead > -CLEAR_LEAD && lead < CLEAR_LEAD &&
        trial->spent_ns < LONGEST_TRIAL_NS)
        return WEFT_UNDECIDED;
    return lead >= WINNING_LEAD ? WEFT_CANDIDATE_WINS : WEFT_INCUMBENT_STAYS;
}
