/* Verdicts on made-up timings. */
#include "runtime/contest.h"
#include "tests/harness/test.h"

/* The work for each group changes by `growth` from one turn to the next. */
static enum weft_verdict verdict_after(unsigned rounds, double rivals_time, double growth,
                                       unsigned stalled_turn)
{
    struct weft_contest contest = {0};
    struct weft_turns turns = {0};
    for (unsigned turn = 0; turn < 4 * rounds; turn++) {
        uint64_t groups = 1 + turn % 3;
        double each = (10000 + growth * turn) * (weft_is_rivals_turn(&turns) ? rivals_time : 1);
        weft_turn_taken(&turns, groups,
                        (uint64_t)(each * (double)groups) +
                            (turn == stalled_turn ? 1000000000 : 0));
    }
    weft_contest_add(&contest, &turns);
    return weft_contest_verdict(&contest);
}

TEST(a_clear_lead_decides_early)
{
    EXPECT_EQ(verdict_after(4, 0.5, 0, -1), WEFT_UNDECIDED);
    EXPECT_EQ(verdict_after(16, 0.5, 0, -1), WEFT_RIVAL_WINS);
    EXPECT_EQ(verdict_after(16, 2, 0, -1), WEFT_CHAMPION_STAYS);
}

TEST(a_small_lead_needs_many_rounds)
{
    EXPECT_EQ(verdict_after(16, 0.9, 0, -1), WEFT_UNDECIDED);
    EXPECT_EQ(verdict_after(128, 0.9, 0, -1), WEFT_RIVAL_WINS);
    EXPECT_EQ(verdict_after(128, 0.99, 0, -1), WEFT_CHAMPION_STAYS);
}

TEST(neither_a_stall_nor_growing_work_favours_a_side)
{
    EXPECT_EQ(verdict_after(128, 1, 0, 4), WEFT_CHAMPION_STAYS);
    EXPECT_EQ(verdict_after(128, 0.9, 0, 5), WEFT_RIVAL_WINS);
    EXPECT_EQ(verdict_after(128, 0.9, 5000, -1), WEFT_RIVAL_WINS);
}

TEST(a_rival_waits_for_work_that_could_repay_it)
{
    const uint64_t ms = 1000000;
    struct weft_contest contest = {.spent_ns = 100 * ms};
    EXPECT_EQ(weft_contest_is_due(&contest, 100 * ms, 0), false);
    EXPECT_EQ(weft_contest_is_due(&contest, 500 * ms, 0), true);
    EXPECT_EQ(weft_contest_is_due(&contest, 500 * ms, 30 * ms), true);
    EXPECT_EQ(weft_contest_is_due(&contest, 500 * ms, 40 * ms), false);
}
