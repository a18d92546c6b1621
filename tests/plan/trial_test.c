/* Verdicts on made-up timings. */
#include "runtime/jit/trial.h"
#include "tests/harness/test.h"

/* The work for each group changes by `growth` from one turn to the next. */
static enum weft_verdict verdict_after(unsigned rounds, double candidates_time, double growth,
                                       unsigned stalled_turn)
{
    struct weft_trial trial = {0};
    struct weft_turns turns = {0};
    for (unsigned turn = 0; turn < 4 * rounds; turn++) {
        uint64_t groups = 1 + turn % 3;
        double each =
            (10000 + growth * turn) * (weft_is_candidates_turn(&turns) ? candidates_time : 1);
        weft_turn_taken(&turns, groups,
                        (uint64_t)(each * (double)groups) +
                            (turn == stalled_turn ? 1000000000 : 0));
    }
    weft_trial_add(&trial, &turns);
    return weft_trial_verdict(&trial);
}

TEST(a_clear_lead_decides_early)
{
    EXPECT_EQ(verdict_after(4, 0.5, 0, -1), WEFT_UNDECIDED);
    EXPECT_EQ(verdict_after(16, 0.5, 0, -1), WEFT_CANDIDATE_WINS);
    EXPECT_EQ(verdict_after(16, 2, 0, -1), WEFT_INCUMBENT_STAYS);
}

TEST(a_small_lead_needs_many_rounds)
{
    EXPECT_EQ(verdict_after(16, 0.9, 0, -1), WEFT_UNDECIDED);
    EXPECT_EQ(verdict_after(128, 0.9, 0, -1), WEFT_CANDIDATE_WINS);
    EXPECT_EQ(verdict_after(128, 0.99, 0, -1), WEFT_INCUMBENT_STAYS);
}

TEST(neither_a_stall_nor_growing_work_favours_a_side)
{
    EXPECT_EQ(verdict_after(128, 1, 0, 4), WEFT_INCUMBENT_STAYS);
    EXPECT_EQ(verdict_after(128, 0.9, 0, 5), WEFT_CANDIDATE_WINS);
    EXPECT_EQ(verdict_after(128, 0.9, 5000, -1), WEFT_CANDIDATE_WINS);
}

TEST(a_candidate_waits_for_work_that_could_repay_it)
{
    const uint64_t ms = 1000000;
    struct weft_trial trial = {.spent_ns = 100 * ms};
    EXPECT_EQ(weft_trial_is_due(&trial, 100 * ms, 0), false);
    EXPECT_EQ(weft_trial_is_due(&trial, 500 * ms, 0), true);
    EXPECT_EQ(weft_trial_is_due(&trial, 500 * ms, 30 * ms), true);
    EXPECT_EQ(weft_trial_is_due(&trial, 500 * ms, 40 * ms), false);
}
