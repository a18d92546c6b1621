/* Work-group and sub-group functions. */
#include "tests/builtins/scalars.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Two groups of 9 x 5, so that sub-groups span rows and the last is partial. */
enum { ROW = 9, ROWS = 5, GROUP = ROW * ROWS, ITEMS = 2 * GROUP };

struct run {
    const struct scalar *type;
    unsigned size; /* of a sub-group */
    bool is_active[ITEMS];
    long double values[ITEMS];
};

/* Small values keep floating sums and products exact, whatever their order. */
static struct run make_run(const struct scalar *type, unsigned size, bool diverges)
{
    struct run run = {.type = type, .size = size};
    uint64_t state = size + type->size;
    void *samples = scalar_samples(type, ITEMS, 0, 1);
    const long double small[] = {1, -1, 2, 0.5, -2, 1, -0.5, 1};
    for (size_t i = 0; i < ITEMS; i++) {
        run.is_active[i] = !diverges || test_random(&state) % 3 != 0;
        run.values[i] = type->is_floating ? small[test_random(&state) % COUNT_OF(small)]
                                          : scalar_get(type, samples, i);
    }
    return run;
}

/* Each active work-item evaluates every expression, in which x is its value. */
static void *run_expressions(const struct run *run, const char *const *expressions, size_t count)
{
    const char *body = "";
    for (size_t e = 0; e < count; e++)
        body = test_format("%s out[%zu + i] = %s;\n", body, e * ITEMS, expressions[e]);
    const char *source = test_format(
        "__attribute__((intel_reqd_sub_group_size(%u)))\n"
        "kernel void collect(global T *in, global char *active, global T *out) {\n"
        "size_t i = get_global_linear_id(); T x = in[i]; uint lane = get_sub_group_local_id();\n"
        "if (%s) {%s}}",
        run->size, memchr(run->is_active, false, ITEMS) ? "active[i]" : "true", body);
    size_t size = ITEMS * run->type->size;
    void *in = test_allocate(size), *out = test_allocate(count * size);
    for (size_t i = 0; i < ITEMS; i++)
        scalar_set(run->type, in, i, run->values[i]);
    TEST_RUN(test_kernel(source_for(run->type, source), "-cl-std=CL3.0"),
             RANGE_2D(ROW, 2 * ROWS, ROW, ROWS), ARG_IN(in, size), ARG_IN(run->is_active, ITEMS),
             ARG_INOUT(out, count * size));
    return out;
}

enum operation { ADD, MIN, MAX, MUL, AND, OR, XOR };
static const char *const operation_names[] = {"add", "min", "max", "mul", "and", "or", "xor"};

static long double combine(const struct scalar *type, enum operation operation, long double x,
                           long double y)
{
    if (operation == MIN || operation == MAX)
        return operation == MIN ? fminl(x, y) : fmaxl(x, y);
    if (type->is_floating)
        return operation == ADD ? x + y : x * y;
    uint64_t a = (uint64_t)(__int128)x, b = (uint64_t)(__int128)y;
    const uint64_t results[] = {
        [ADD] = a + b, [MUL] = a * b, [AND] = a & b, [OR] = a | b, [XOR] = a ^ b};
    return scalar_wrap(type, results[operation]);
}

/* Over the active work-items from `start` up to `end`. */
static long double fold(const struct run *run, enum operation operation, size_t start, size_t end)
{
    const struct scalar *type = run->type;
    const long double identities[XOR + 1] = {[MIN] = type->is_floating ? INFINITY : type->highest,
                                             [MAX] = type->is_floating ? -INFINITY : type->lowest,
                                             [MUL] = 1,
                                             [AND] = -1};
    long double result = operation == AND ? scalar_wrap(type, -1) : identities[operation];
    for (size_t i = start; i < end; i++)
        if (run->is_active[i])
            result = combine(type, operation, result, run->values[i]);
    return result;
}

struct span {
    size_t start, end;
};

/* The work-items that share a piece of `size` with this one. */
static struct span span_of(size_t item, size_t size)
{
    size_t start = item - item % GROUP % size, group_end = (item / GROUP + 1) * GROUP;
    return (struct span){start, start + size < group_end ? start + size : group_end};
}

enum form { REDUCE, INCLUSIVE, EXCLUSIVE, CLUSTERED };
enum { CLUSTER = 4 };

static void check_arithmetic(const struct run *run, const char *prefix, size_t size,
                             enum operation last_operation, enum form last_form)
{
    const char *const forms[] = {"reduce", "scan_inclusive", "scan_exclusive"};
    const char *expressions[(XOR + 1) * (CLUSTERED + 1)];
    size_t form_count = last_form + 1, count = (last_operation + 1) * form_count;
    for (size_t e = 0; e < count; e++) {
        const char *name = operation_names[e / form_count];
        expressions[e] = e % form_count == CLUSTERED
                             ? test_format("sub_group_clustered_reduce_%s(x, %d)", name, CLUSTER)
                             : test_format("%s_%s_%s(x)", prefix, forms[e % form_count], name);
    }
    void *out = run_expressions(run, expressions, count);
    for (size_t i = 0; i < count * ITEMS; i++) {
        size_t e = i / ITEMS, item = i % ITEMS;
        enum form form = e % form_count;
        struct span span = span_of(item, form == CLUSTERED ? CLUSTER : size);
        size_t end = form == INCLUSIVE ? item + 1 : form == EXCLUSIVE ? item : span.end;
        long double actual = scalar_get(run->type, out, i);
        long double expected =
            run->is_active[item] ? fold(run, e / form_count, span.start, end) : 0;
        EXPECT_THAT(actual == expected, "%s of %s gave %Lg, not %Lg, in work-item %zu",
                    expressions[e], run->type->name, actual, expected, item);
    }
}

static unsigned some_size(const struct scalar *type)
{
    const unsigned sizes[SCALAR_COUNT] = {8, 16, 16, 8, 64, 16, 8, 16, 8, 32, 16};
    return sizes[type - scalars];
}

TEST(work_groups_reduce_and_scan)
{
    FOR_SCALARS (type, INT, DOUBLE) {
        struct run run = make_run(type, 16, false);
        check_arithmetic(&run, "work_group", GROUP, MAX, EXCLUSIVE);
    }
}

TEST(sub_groups_reduce_and_scan)
{
    FOR_SCALARS (type, CHAR, DOUBLE) {
        struct run run = make_run(type, some_size(type), false);
        check_arithmetic(&run, "sub_group", run.size, MAX, EXCLUSIVE);
    }
}

TEST(sub_groups_reduce_and_scan_their_active_lanes)
{
    FOR_SCALARS (type, CHAR, DOUBLE) {
        struct run run = make_run(type, some_size(type), true);
        check_arithmetic(&run, "sub_group_non_uniform", run.size, type->is_floating ? MUL : XOR,
                         CLUSTERED);
    }
}

TEST(work_group_functions_follow_each_other_at_any_size)
{
    cl_kernel mix =
        test_kernel(SOURCE(kernel void mixed(global long *out) {
                        int id = get_local_linear_id(), last = get_local_size(0) - 1;
                        long sum = work_group_reduce_add((long)id << 32);
                        sum += work_group_scan_exclusive_add(1);
                        sum += work_group_broadcast((long)id, last, 0, 0);
                        sum += work_group_reduce_max(id) + 10 * work_group_any(id == last) +
                               100 * work_group_all(id < last);
                        out[get_global_id(0)] =
                            sum + 1000 * work_group_all(id + 1) + work_group_any(id < 0);
                    }),
                    "-cl-std=CL3.0");
    const size_t sizes[] = {1, 2, 15, 16, 17, 256, 1000, 4096};
    static cl_long out[2 * 4096];
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        size_t size = sizes[s];
        TEST_RUN(mix, RANGE_1D(2 * size, size), ARG_ARRAY(out));
        for (size_t i = 0; i < 2 * size; i++)
            EXPECT_EQ(out[i], (size * (size - 1) / 2 << 32) + i % size + 2 * (size - 1) + 1010);
    }
}

/* Each expression, and the lane whose value it gives. A lane outside the sub-group is undefined. */
#define MOVES(X)                                                         \
    X("sub_group_broadcast(x, 3)", 3)                                    \
    X("sub_group_non_uniform_broadcast((PASTE(T, 3))(0, 0, x), 2).z", 2) \
    X("sub_group_broadcast_first(x)", 0)                                 \
    X("sub_group_shuffle(x, lane * 3 % 5)", lane * 3 % 5)                \
    X("sub_group_shuffle_xor(x, 5)", lane ^ 5)                           \
    X("sub_group_shuffle_up(x, 2)", lane - 2)                            \
    X("sub_group_shuffle_down(x, 3)", lane + 3)                          \
    X("sub_group_rotate(x, -3)", (lane - 3) % size)                      \
    X("sub_group_clustered_rotate(x, 1, 4)", lane / 4 * 4 + (lane + 1) % 4)

TEST(sub_groups_shuffle)
{
#define EXPRESSION(expression, value) expression,
#define VALUE(expression, value) value,
    const char *const expressions[] = {MOVES(EXPRESSION)};
    FOR_SCALARS (type, CHAR, DOUBLE) {
        struct run run = make_run(type, some_size(type), false);
        for (size_t item = 0; item < ITEMS; item++)
            run.values[item] = item + 1;
        void *out = run_expressions(&run, expressions, COUNT_OF(expressions));
        for (size_t item = 0; item < ITEMS; item++) {
            struct span span = span_of(item, run.size);
            size_t lane = item - span.start, size = run.size, sources[] = {MOVES(VALUE)};
            for (size_t e = 0; e < COUNT_OF(expressions); e++)
                EXPECT_THAT(sources[e] >= span.end - span.start ||
                                scalar_get(type, out, e * ITEMS + item) ==
                                    run.values[span.start + sources[e]],
                            "%s of %s is wrong in work-item %zu", expressions[e], type->name, item);
        }
    }
}

/* `active` and `odd` have a bit for each lane, and `all` one for each that a sub-group can have. */
#define BITS(ballot) "as_ulong2(" ballot ").x"
#define ODD "sub_group_ballot(x & 1)"
#define VOTES(X)                                                                                 \
    X(BITS(ODD), odd)                                                                            \
    X("sub_group_elect()", (active & below) == 0)                                                \
    X("sub_group_non_uniform_any(x & 1) != 0", odd != 0)                                         \
    X("sub_group_non_uniform_all(x & 1) != 0", odd == active)                                    \
    X("sub_group_non_uniform_all(4) != 0", true)                                                 \
    X("sub_group_non_uniform_all_equal(x & 1) != 0", odd == active || odd == 0)                  \
    X("sub_group_non_uniform_all_equal(0.5f) != 0", true)                                        \
    X("sub_group_broadcast_first(lane)", __builtin_ctzll(active))                                \
    X("sub_group_inverse_ballot(" ODD ") != 0", (odd & own) != 0)                                \
    X("sub_group_ballot_bit_extract(" ODD ", 2) != 0", odd >> 2 & 1)                             \
    X("sub_group_ballot_bit_count(" ODD ")", __builtin_popcountll(odd))                          \
    X("sub_group_ballot_bit_count((uint4)-1)", size)                                             \
    X("sub_group_ballot_inclusive_scan(" ODD ")", __builtin_popcountll(odd &(below | own)))      \
    X("sub_group_ballot_exclusive_scan(" ODD ")", __builtin_popcountll(odd &below))              \
    X("sub_group_ballot_find_lsb(sub_group_ballot(1))", __builtin_ctzll(active))                 \
    X("sub_group_ballot_find_msb(sub_group_ballot(1))", 63 - __builtin_clzll(active))            \
    X("sub_group_ballot_find_msb((uint4)-1)", size - 1)                                          \
    X(BITS("get_sub_group_eq_mask()"), own)                                                      \
    X(BITS("get_sub_group_lt_mask()"), below)                                                    \
    X(BITS("get_sub_group_le_mask()"), below | own)                                              \
    X(BITS("get_sub_group_ge_mask()"), all & ~below)                                             \
    X(BITS("get_sub_group_gt_mask()"), all & ~below & ~own)                                      \
    X("sub_group_non_uniform_reduce_logical_xor(x << 4 & 16) != 0", __builtin_parityll(odd))     \
    X("sub_group_non_uniform_scan_exclusive_logical_and(x & 1) != 0", !((odd ^ active) & below)) \
    X("sub_group_non_uniform_scan_inclusive_logical_or(x & 1) != 0", (odd & (below | own)) != 0) \
    X("sub_group_clustered_reduce_logical_or(x & 1, 4) != 0", (odd >> lane / 4 * 4 & 15) != 0)

TEST(each_arm_of_a_branch_on_the_lane_acts_alone)
{
    cl_kernel kernel = test_kernel(
        SOURCE(__attribute__((intel_reqd_sub_group_size(8))) kernel void k(global int *out) {
            int lane = get_sub_group_local_id(), sum;
            if (lane & 1)
                sum = sub_group_non_uniform_reduce_add(lane);
            else
                sum = sub_group_non_uniform_reduce_add(lane);
            out[lane] = sum;
            if (lane >= 5)
                out[lane] += 100 * sub_group_non_uniform_scan_exclusive_add(lane);
        }),
        "-cl-std=CL3.0");
    cl_int out[8] = {0};
    TEST_RUN(kernel, RANGE_1D(8, 8), ARG_ARRAY(out));
    EXPECT_ARRAY(out, ((cl_int[]){12, 16, 12, 16, 12, 16, 512, 1116}), 8);
}

TEST(sub_groups_vote)
{
    const char *const expressions[] = {VOTES(EXPRESSION)};
    for (unsigned size = 8; size <= 64; size *= 2) {
        struct run run = make_run(&scalars[ULONG], size, true);
        cl_ulong *out = run_expressions(&run, expressions, COUNT_OF(expressions));
        for (size_t item = 0; item < ITEMS; item++) {
            if (!run.is_active[item])
                continue;
            struct span span = span_of(item, size);
            uint64_t lane = item - span.start, own = UINT64_C(1) << lane, below = own - 1;
            uint64_t all = UINT64_MAX >> (64 - size), active = own, odd = 0;
            for (size_t i = span.start; i < span.end; i++) {
                active |= (uint64_t)run.is_active[i] << (i - span.start);
                odd |= (run.is_active[i] & (uint64_t)run.values[i]) << (i - span.start);
            }
            const uint64_t expected[] = {VOTES(VALUE)};
            for (size_t e = 0; e < COUNT_OF(expressions); e++)
                EXPECT_THAT(out[e * ITEMS + item] == expected[e],
                            "%s gave %#" PRIx64 " in work-item %zu, with %u lanes", expressions[e],
                            out[e * ITEMS + item], item, size);
        }
    }
}

TEST(intel_shuffles_and_blocks)
{
    cl_kernel move = test_kernel(
        SOURCE(__attribute__((intel_reqd_sub_group_size(8))) kernel void move(global uint * in,
                                                                              global uint * out) {
            uint lane = get_sub_group_local_id();
            uint8 rows = intel_sub_group_block_read8(in + 64 * get_sub_group_id());
            uint4 moved = (uint4)(intel_sub_group_shuffle_down(rows.s0, rows.s1, 3),
                                  intel_sub_group_shuffle_up(rows.s23, rows.s45, lane % 2 * 5).y,
                                  intel_sub_group_shuffle(rows.s6, 7 - lane),
                                  intel_sub_group_shuffle_xor(rows.hi, 2).w);
            intel_sub_group_block_write4(out + 32 * get_sub_group_id(), moved);
        }),
        "");
    cl_uint in[3 * 64], out[3 * 32] = {0};
    for (size_t i = 0; i < COUNT_OF(in); i++)
        in[i] = i;
    TEST_RUN(move, RANGE_1D(24, 24), ARG_ARRAY(in), ARG_ARRAY(out));
    for (size_t i = 0; i < COUNT_OF(out); i++) {
        size_t lane = i % 8, delta = lane % 2 * 5;
        const size_t sources[] = {lane + 3, (lane >= delta ? 40 : 32) + lane - delta, 55 - lane,
                                  56 + (lane ^ 2)};
        EXPECT_EQ(out[i], i / 32 * 64 + sources[i / 8 % 4]);
    }
}

TEST(intel_blocks_of_every_width)
{
    const char *source = "__attribute__((intel_reqd_sub_group_size(8)))\n"
                         "kernel void move(global uint *in, global uint *out) {\n"
                         "#define MOVE(n, at, ...) intel_sub_group_block_write##n(out + at, \\\n"
                         "    intel_sub_group_block_read##n(in + at) * (uint##n)(__VA_ARGS__))\n"
                         "MOVE(, 0, 1); MOVE(2, 8, 2, 3); MOVE(4, 24, 4, 5, 6, 7);"
                         "MOVE(8, 56, 8, 9, 10, 11, 12, 13, 14, 15); }";
    cl_uint in[15 * 8], out[15 * 8] = {0};
    for (size_t i = 0; i < COUNT_OF(in); i++)
        in[i] = i + 1;
    TEST_RUN(test_kernel(source, ""), RANGE_1D(8, 8), ARG_ARRAY(in), ARG_ARRAY(out));
    for (size_t i = 0; i < COUNT_OF(out); i++)
        EXPECT_EQ(out[i], in[i] * (i / 8 + 1));
}
