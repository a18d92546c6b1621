/* Finds out which of two variants is faster by letting them take turns at a launch's groups.
 * The compiler cannot know how far lanes diverge or where gathers land, but every variant gives the
 * same bits, so trying is free of risk. Threads that race here can only spoil a guess. */
#ifndef WEFT_RUNTIME_JIT_TRIAL_H
#define WEFT_RUNTIME_JIT_TRIAL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct weft_trial {
    _Atomic(struct weft_variant *) incumbent;
    _Atomic(struct weft_variant *) candidate; /* null between trials */
    _Atomic int64_t lead; /* the candidate's, summed over rounds, in thousandths */
    _Atomic uint32_t rounds;
    _Atomic uint64_t spent_ns; /* by incumbents, since a trial last began or ended */
};

/* Whether to compile the next candidate, given all the kernel's work and its last compile so far.
 */
bool weft_trial_is_due(const struct weft_trial *trial, uint64_t work_ns, uint64_t compile_ns);

/* One thread's part in one launch. A round is four turns: incumbent, candidate, candidate,
 * incumbent, which is fair to both if the work grows or shrinks along the range. */
struct weft_turns {
    unsigned taken;
    double ns_per_group[2];
    int64_t lead;
    uint32_t rounds;
};

static inline bool weft_is_candidates_turn(const struct weft_turns *turns)
{
    return (turns->taken + 1) & 2;
}

void weft_turn_taken(struct weft_turns *turns, uint64_t groups, uint64_t ns);
void weft_trial_add(struct weft_trial *trial, const struct weft_turns *turns);

enum weft_verdict { WEFT_UNDECIDED, WEFT_INCUMBENT_STAYS, WEFT_CANDIDATE_WINS };
enum weft_verdict weft_trial_verdict(const struct weft_trial *trial);

#endif
