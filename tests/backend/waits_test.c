/* Work-items that wait for others. */
#include "tests/backend/forms.h"

IN_EACH_FORM(an_item_may_wait_for_a_later_one)
{
    int order[48] = {0};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *order) {
                             local int turn;
                             int own = get_local_id(0), last = get_local_size(0) - 1;
                             if (own == 0)
                                 turn = 0;
                             barrier(CLK_LOCAL_MEM_FENCE);
                             while (atomic_or(&turn, 0) != last - own)
                                 ;
                             order[own] = atomic_inc(&turn);
                         }),
                         ""),
             RANGE_1D(48, 48), ARG_ARRAY(order));
    for (int i = 0; i < 48; i++)
        EXPECT_EQ(order[i], 47 - i);
}

static void wait_in_a_callee(const char *options)
{
    int order[49] = {0};
    const char *source =
        "__attribute__((noinline)) void await(ulong address, int turn) {"
        "    for (int seen = -1; seen != turn;) seen = atomic_or((global int *)address, 0); }"
        "kernel void k(global int *order) {"
        "    await((ulong)&order[48], 47 - get_local_id(0));"
        "    order[get_local_id(0)] = atomic_inc(&order[48]); }";
    TEST_RUN(test_kernel(source, options), RANGE_1D(48, 48), ARG_ARRAY(order));
    for (int i = 0; i < 48; i++)
        EXPECT_EQ(order[i], 47 - i);
}

TEST(an_item_may_wait_in_a_callee_and_without_optimising)
{
    wait_in_a_callee("");
    wait_in_a_callee("-cl-opt-disable");
    wait_in_a_callee("-g");
}

/* The last item goes first. No pass moves the exchange's operands out of the loop. */
IN_EACH_FORM(items_take_turns_by_exchanging_values_computed_in_the_loop)
{
    static const char *const forms[] = {"-DMINE=2*me -cl-opt-disable", "-DMINE=turns[me+1]",
                                        "-DMINE=me?turns[me+1]:0", "-DMINE=turn[me+1]"};
    for (size_t form = 0; form < sizeof forms / sizeof *forms; form++) {
        int turn[COUNT + 1] = {0}, turns[COUNT + 1] = {0};
        for (int i = 0; i < COUNT; i++)
            turn[i + 1] = turns[i + 1] = 2 * i;
        TEST_RUN(test_kernel(SOURCE(kernel void k(global int *turn, global int *turns) {
                                 int me = get_local_size(0) - 1 - get_local_id(0), mine;
                                 do
                                     mine = MINE;
                                 while (atomic_cmpxchg(turn, mine, mine + 2) != mine);
                             }),
                             forms[form]),
                 RANGE_1D(128, 128), ARG_ARRAY(turn), ARG_ARRAY(turns));
        EXPECT_EQ(turn[0], 2 * 128);
    }
}

/* The operands change from round to round, but only once the turn has come. */
IN_EACH_FORM(items_take_several_turns_each_in_one_exchange_loop)
{
    int turn[1] = {0};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *turn) {
                             int size = get_local_size(0), mine = size - 1 - get_local_id(0);
                             while (mine < 3 * size)
                                 if (atomic_cmpxchg(turn, mine, mine + 1) == mine)
                                     mine += size;
                         }),
                         ""),
             RANGE_1D(128, 128), ARG_ARRAY(turn));
    EXPECT_EQ(turn[0], 3 * 128);
}

/* The last item goes first. Each loop uses what it saw, but is no mere retry. */
IN_EACH_FORM(items_take_turns_in_loops_that_look_like_retries)
{
    static const char *const waits[] = {
        "do mine = (*turn & ~0xffff) | me; while (atomic_cmpxchg(turn, mine, mine + 1) != mine);",
        "while ((old = atomic_cmpxchg(turn, mine, mine + 1)) != mine) mine = max(mine, old);",
        "do { mine = old; old = atomic_cmpxchg(turn, mine, mine + (mine == me)); }"
        "while (old != mine || old != me);",
        "do { do old = *turn; while (atomic_cmpxchg(turn, old, old + (old == me)) != old); }"
        "while (old != me);",
    };
    for (size_t form = 0; form < sizeof waits / sizeof *waits; form++) {
        int turn[1] = {0};
        const char *source = test_format("kernel void k(volatile global int *turn) {"
                                         "  int me = get_local_size(0) - 1 - get_local_id(0);"
                                         "  int mine = me, old = 0; %s }",
                                         waits[form]);
        TEST_RUN(test_kernel(source, ""), RANGE_1D(128, 128), ARG_ARRAY(turn));
        EXPECT_EQ(turn[0], 128);
    }
}

/* The second half of the group sets m.v[5], and then m.ready. */
static void wait_for_message(const char *qualifier, const char *loop)
{
    int out[129] = {0};
    TEST_RUN(test_kernel(test_format("typedef struct { int ready, v[7]; } S;"
                                     "kernel void k(global int *out, int n) {"
                                     "    %s local S m; S s; int own = get_local_id(0);"
                                     "    if (!own) m.ready = 0;"
                                     "    barrier(CLK_LOCAL_MEM_FENCE);"
                                     "    if (own >= 64) { m.v[5] = 7; m.ready = 1; }"
                                     "    else { %s out[own] = s.v[n]; } }",
                                     qualifier, loop),
                         "-cl-std=CL3.0"),
             RANGE_1D(128, 128), ARG_ARRAY(out), ARG_VALUE(int, 5));
    for (int i = 0; i < 64; i++)
        EXPECT_EQ(out[i], 7);
}

TEST(a_wait_may_copy_a_struct_or_order_plain_loads_by_other_means)
{
    wait_for_message("volatile", "do s = m; while (!s.ready);");
    wait_for_message("", "while (!m.ready) sub_group_barrier(CLK_LOCAL_MEM_FENCE); s = m;");
    wait_for_message("", "while (!m.ready) atomic_load_explicit((global atomic_int *)out + 128,"
                         "memory_order_acquire, memory_scope_device); s = m;");
}

/* Without pauses each meeting would take a time slice of every thread. */
TEST(a_thousand_groups_meet_again_and_again, .settings = "WEFT_THREADS=2")
{
    enum { GROUPS = 1000, MEETINGS = 20 };
    static const char *const waits[] = {
        "if (!own) while (*count < all); barrier(CLK_GLOBAL_MEM_FENCE);",
        "do { barrier(CLK_LOCAL_MEM_FENCE); if (!own) seen = *count;"
        "     barrier(CLK_LOCAL_MEM_FENCE); } while (seen < all);",
    };
    for (size_t form = 0; form < sizeof waits / sizeof *waits; form++) {
        int count[1] = {0};
        const char *source = test_format("kernel void k(volatile global int *count, int n) {"
                                         "  local int seen; int own = get_local_id(0);"
                                         "  for (int i = 1; i <= n; i++) {"
                                         "    int all = i * get_num_groups(0);"
                                         "    if (!own) atomic_inc(count);"
                                         "    %s } }",
                                         waits[form]);
        TEST_RUN(test_kernel(source, ""), RANGE_1D((size_t)GROUPS * 16, 16), ARG_ARRAY(count),
                 ARG_VALUE(int, MEETINGS));
        EXPECT_EQ(count[0], GROUPS * MEETINGS);
    }
}
