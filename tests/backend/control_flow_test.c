/* Loops and branches at which work-items part. */
#include "tests/backend/forms.h"

IN_EACH_FORM(a_value_leaves_a_divergent_loop_beside_a_private_array)
{
    int out[COUNT] = {0};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *out) {
                             int i = get_global_id(0), table[40], j = i % 7;
                             for (int t = 0; t < 40; t++)
                                 table[t] = t;
                             while (j < 30)
                                 j += table[i % 5 + 1];
                             out[i] = j;
                         }),
                         ""),
             RANGE_1D(COUNT, 24), ARG_ARRAY(out));
    for (int i = 0; i < COUNT; i++) {
        int j = i % 7;
        while (j < 30)
            j += i % 5 + 1;
        EXPECT_EQ(out[i], j);
    }
}

IN_EACH_FORM(a_search_reports_each_find_once)
{
    enum { ITEMS = 203, TRIES = 50 };
    int *keys = small_numbers((size_t)8 * ITEMS, 1500), finds[ITEMS] = {0};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int8 * keys, global int *finds, int n) {
                             int8 own = keys[get_global_id(0)];
                             for (int i = 0; i < n; i++)
                                 if (any((((own ^ keys[i]) + own) ^ 5) - own == keys[0]))
                                     finds[get_global_id(0)] += i + 1;
                         }),
                         ""),
             RANGE_1D(ITEMS, 1), ARG_IN(keys, sizeof(cl_int8[ITEMS])), ARG_ARRAY(finds),
             ARG_VALUE(cl_int, TRIES));
    for (int item = 0; item < ITEMS; item++) {
        int sum = 0;
        for (int i = 0; i < TRIES; i++) {
            bool found = false;
            for (int k = 0; k < 8; k++) {
                int own = keys[8 * item + k];
                found |= (((own ^ keys[8 * i + k]) + own) ^ 5) - own == keys[k];
            }
            sum += found ? i + 1 : 0;
        }
        EXPECT_EQ(finds[item], sum);
    }
}

/* Enough loops to be spared LLVM's loop passes. */
IN_EACH_FORM(a_kernel_of_four_hundred_loops_adds_up_every_one)
{
    enum { LOOPS = 400, LONGEST = 4 };
    int *in = small_numbers(COUNT + LONGEST, 100), *trips = small_numbers(LOOPS, LONGEST);
    const char *source = "kernel void k(global uint *out, global int *in, global int *trips) {"
                         "int i = get_global_id(0); uint x = 1;";
    for (int j = 0; j < LOOPS; j++)
        source =
            test_format("%s for (int t = 0; t < trips[%d]; t++) x = 3 * x + in[i + t];", source, j);
    unsigned out[COUNT] = {0};
    TEST_RUN(test_kernel(test_format("%s out[i] = x; }", source), ""), RANGE_1D(COUNT, 64),
             ARG_ARRAY(out), ARG_IN(in, (COUNT + LONGEST) * sizeof *in),
             ARG_IN(trips, LOOPS * sizeof *trips));
    for (int i = 0; i < COUNT; i++) {
        unsigned x = 1;
        for (int j = 0; j < LOOPS; j++)
            for (int t = 0; t < trips[j]; t++)
                x = 3 * x + (unsigned)in[i + t];
        EXPECT_EQ(out[i], x);
    }
}

#define THREE_ENTRIES        \
    unsigned n = x >> 8 & 7; \
    if (x & 1)               \
        goto b;              \
    if (x & 2)               \
        goto c;              \
    a:                       \
    x = x * 3 + 1;           \
    if (!n--)                \
        return x;            \
    if (x & 16)              \
        goto c;              \
    b:                       \
    x ^= x >> 5;             \
    if (!n--)                \
        return x;            \
    if (x & 32)              \
        goto a;              \
    c:                       \
    x += 77;                 \
    if (!n--)                \
        return x;            \
    if (x & 64)              \
        goto b;              \
    goto a;

static unsigned three_entries(unsigned x){THREE_ENTRIES}

IN_EACH_FORM(a_cycle_may_have_three_entries)
{
    const int *in = small_numbers(COUNT, 1 << 30);
    unsigned out[COUNT];
    TEST_RUN(test_kernel(EXPANDED(uint f(uint x){THREE_ENTRIES} kernel void k(global uint * out,
                                                                              global uint * in) {
                             out[get_global_id(0)] = f(in[get_global_id(0)]);
                         }),
                         ""),
             RANGE_1D(COUNT, 64), ARG_ARRAY(out), ARG_IN(in, sizeof out));
    for (int i = 0; i < COUNT; i++)
        EXPECT_EQ(out[i], three_entries(in[i]));
}

/* Each state jumps to one of two others, so cycles of several entries lie within each other. */
IN_EACH_FORM(a_state_machine_of_gotos_takes_the_right_steps)
{
    enum { STATES = 24, STEPS = 30 };
    const int *next = small_numbers((size_t)2 * STATES, STATES);
    const char *source = "kernel void k(global uint *out) { uint x = get_global_id(0), n = 0;"
                         "float f = 0; if (x & 1) goto s5; if (x & 2) goto s11;";
    for (int s = 0; s < STATES; s++)
        source = test_format("%s s%d: x = x * 5 + %d; f += %d; if (++n == %d) goto end;"
                             "if (x & 64) goto s%d; goto s%d;",
                             source, s, s, s % 3, STEPS, next[2 * s], next[2 * s + 1]);
    unsigned out[COUNT];
    TEST_RUN(test_kernel(test_format("%s end: out[get_global_id(0)] = x + (uint)f; }", source), ""),
             RANGE_1D(COUNT, 64), ARG_ARRAY(out));
    for (unsigned i = 0; i < COUNT; i++) {
        unsigned x = i, sum = 0, s = x & 1 ? 5 : x & 2 ? 11 : 0;
        for (int n = 0; n < STEPS; n++, s = next[2 * s + !(x & 64)]) {
            x = x * 5 + s;
            sum += s % 3;
        }
        EXPECT_EQ(out[i], x + sum);
    }
}
