/* Atomic functions, under contention from many lanes and many groups. */
#include "tests/builtins/scalars.h"

#include <math.h>

enum { ITEMS = 6000, GROUP = 75 };
enum { ADD, SUB, MIN, MAX, AND, OR, XOR, EXCHANGE, INCREMENT, DECREMENT, COMPARE, CELLS };

/* Each work-item applies its value to every cell. UPDATE(cell, name, value) is the function. */
static const char contend_source[] =
    SOURCE(kernel void contend(global T *cells, global T *values, global T *seen) {
        size_t i = get_global_id(0);
        local T shared[CELLS];
        if (IS_LOCAL && get_local_id(0) < CELLS)
            shared[get_local_id(0)] = cells[get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        SPACE T *cell = CHOICE;
        T value = values[i];
        UPDATE(cell, add, value);
        UPDATE(cell + 1, sub, value);
        UPDATE(cell + 2, min, value);
        UPDATE(cell + 3, max, value);
        UPDATE(cell + 4, and, value | 0x51);
        UPDATE(cell + 5, or, value & ~(T)0x51);
        UPDATE(cell + 6, xor, value);
        seen[2 * i] = EXCHANGE(cell + 7, value);
        seen[2 * i + 1] = INCREMENT(cell + 8);
        DECREMENT(cell + 9);
        ADD_BY_COMPARING(cell + 10, value);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (IS_LOCAL && get_local_id(0) < CELLS)
            cells[get_local_id(0)] = shared[get_local_id(0)];
    });

static const char old_style[] =
    "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
    "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n"
    "#define UPDATE(p, name, value) PASTE(PREFIX, _##name)(p, value)\n"
    "#define EXCHANGE PASTE(PREFIX, _xchg)\n"
    "#define INCREMENT PASTE(PREFIX, _inc)\n"
    "#define DECREMENT PASTE(PREFIX, _dec)\n"
    "#define ADD_BY_COMPARING(p, value) for (T guess = 0, old;"
    " (old = PASTE(PREFIX, _cmpxchg)(p, guess, (ulong)guess + value)) != guess;) guess = old\n";

static const char c11_style[] =
    "#define CELL(p) (SPACE PASTE(atomic_, T) *)(p)\n"
    "#define UPDATE(p, name, value) atomic_fetch_##name##_explicit(CELL(p), value, "
    "memory_order_acq_rel, memory_scope_device)\n"
    "#define EXCHANGE(p, value) atomic_exchange(CELL(p), value)\n"
    "#define INCREMENT(p) atomic_fetch_add_explicit(CELL(p), (T)1, memory_order_relaxed)\n"
    "#define DECREMENT(p) atomic_fetch_sub(CELL(p), (T)1)\n"
    "#define ADD_BY_COMPARING(p, value) for (T guess = atomic_load(CELL(p));"
    " !atomic_compare_exchange_weak(CELL(p), &guess, (T)((ulong)guess + value));)\n";

/* A local cell sees one group, and a global one sees them all. */
static void check_contention(const struct scalar *type, const char *style, bool is_local)
{
    size_t count = is_local ? GROUP : ITEMS, size = type->size;
    void *values = scalar_samples(type, count, 0, 1), *cells = test_allocate(CELLS * size);
    void *seen = test_allocate(2 * count * size);
    scalar_set(type, cells, AND, -1);
    const char *options =
        test_format("-DCELLS=%d -DPREFIX=%s %s %s", CELLS, size == 4 ? "atomic" : "atom",
                    is_local ? "-DSPACE=local -DCHOICE=shared -DIS_LOCAL=1"
                             : "-DSPACE=global -DCHOICE=cells -DIS_LOCAL=0",
                    style == c11_style ? "-cl-std=CL3.0" : "");
    test_note("%s %s", type->name, options);
    TEST_RUN(test_kernel(source_for(type, test_format("%s%s", style, contend_source)), options),
             RANGE_1D(count, GROUP), ARG_INOUT(cells, CELLS * size), ARG_IN(values, count * size),
             ARG_INOUT(seen, 2 * count * size));

    __int128 expected[CELLS] = {[AND] = -1, [INCREMENT] = count, [DECREMENT] = -(__int128)count};
    bool *has_ticket = test_allocate(count);
    for (size_t i = 0; i < count; i++) {
        __int128 value = (__int128)scalar_get(type, values, i);
        expected[ADD] = expected[COMPARE] += value;
        expected[SUB] -= value;
        expected[MIN] = value < expected[MIN] ? value : expected[MIN];
        expected[MAX] = value > expected[MAX] ? value : expected[MAX];
        expected[AND] &= value | 0x51;
        expected[OR] |= value & ~0x51;
        expected[XOR] ^= value;
        /* Every value put in was taken out again, but for the last. */
        expected[EXCHANGE] += value - (__int128)scalar_get(type, seen, 2 * i);
        size_t ticket = (size_t)scalar_get(type, seen, 2 * i + 1);
        EXPECT(ticket < count && !has_ticket[ticket]);
        has_ticket[ticket] = true;
    }
    for (size_t cell = 0; cell < CELLS; cell++)
        EXPECT_THAT(scalar_get(type, cells, cell) == scalar_wrap(type, expected[cell]), "cell %zu",
                    cell);
}

TEST(atomics_lose_no_update)
{
    FOR_SCALARS (type, INT, ULONG) {
        check_contention(type, old_style, false);
        check_contention(type, old_style, true);
    }
}

TEST(c11_atomics_lose_no_update)
{
    FOR_SCALARS (type, INT, ULONG) {
        check_contention(type, c11_style, false);
        check_contention(type, c11_style, true);
    }
}

TEST(floating_atomics_lose_no_update)
{
    const char *source = SOURCE(kernel void contend(global PASTE(atomic_, T) * cells) {
        local PASTE(atomic_, T) sum;
        T value = (T)((int)get_global_id(0) % 7 - 2);
        if (get_local_id(0) == 0)
            atomic_store(&sum, (T)0);
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_fetch_add_explicit(&sum, value, memory_order_relaxed, memory_scope_work_group);
        atomic_fetch_sub(cells + 1, value);
        atomic_fetch_min(cells + 2, value);
        atomic_fetch_max_explicit(cells + 3, value, memory_order_release);
        atomic_store(cells + 4, (T)-0.5f);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) == 0)
            atomic_fetch_add(cells, atomic_exchange(&sum, (T)0));
    });
    const long double expected[] = {700, -700, -2, 4, -0.5};
    FOR_SCALARS (type, HALF, DOUBLE) {
        cl_double cells[COUNT_OF(expected)] = {0};
        TEST_RUN(test_kernel(source_for(type, source), "-cl-std=CL3.0"), RANGE_1D(700, 35),
                 ARG_ARRAY(cells));
        for (size_t i = 0; i < COUNT_OF(expected); i++)
            EXPECT_NEAR(scalar_get(type, cells, i), expected[i], 0);
    }
}

TEST(floating_compare_exchange_compares_bits)
{
    cl_kernel swap =
        test_kernel(SOURCE(kernel void swap(global atomic_float * cells, global float *out) {
                        size_t i = get_global_id(0);
                        out[i + 2] = atomic_compare_exchange_strong(cells + i, out + i, 7.0f);
                    }),
                    "-cl-std=CL3.0");
    float cells[] = {NAN, -0.0F}, out[] = {NAN, 0, 0, 0};
    TEST_RUN(swap, RANGE_1D(2, 0), ARG_ARRAY(cells), ARG_ARRAY(out));
    EXPECT_ARRAY(cells, ((float[]){7, -0.0F}), 2);
    EXPECT_ARRAY(out, ((float[]){NAN, -0.0F, 1, 0}), 4);
}

TEST(a_flag_locks_out_other_groups)
{
    cl_kernel count = test_kernel(
        SOURCE(kernel void count(global atomic_flag * lock, global int *total) {
            while (atomic_flag_test_and_set_explicit(lock, memory_order_relaxed))
                continue;
            atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device);
            *total += 3;
            atomic_flag_clear_explicit(lock, memory_order_release);
        }),
        "-cl-std=CL3.0");
    cl_int lock[1] = {0}, total[1] = {0};
    TEST_RUN(count, RANGE_1D(ITEMS, 1), ARG_ARRAY(lock), ARG_ARRAY(total));
    EXPECT_EQ(lock[0], 0);
    EXPECT_EQ(total[0], 3 * ITEMS);
}

TEST(the_last_group_sees_what_the_others_fenced)
{
    cl_kernel sum =
        test_kernel(SOURCE(kernel void sum(global volatile int *parts, global int *done) {
                        int group = get_group_id(0), groups = get_num_groups(0);
                        parts[group] = group;
                        write_mem_fence(CLK_GLOBAL_MEM_FENCE);
                        if (atomic_inc(done) != groups - 1)
                            return;
                        read_mem_fence(CLK_GLOBAL_MEM_FENCE);
                        for (int i = 0; i < groups; i++)
                            done[1] += parts[i];
                    }),
                    "");
    static cl_int parts[ITEMS];
    cl_int done[2] = {0};
    TEST_RUN(sum, RANGE_1D(ITEMS, 1), ARG_ARRAY(parts), ARG_ARRAY(done));
    EXPECT_EQ(done[1], ITEMS * (ITEMS - 1) / 2);
}

TEST(floating_atomics_return_the_old_value_and_ignore_nan)
{
    const char *source = SOURCE(kernel void steps(global T * out, global PASTE(atomic_, T) * far) {
        local PASTE(atomic_, T) near;
        for (int i = 0; i < 2; i++, out += 8) {
            PASTE(atomic_, T) *cell = i ? &near : (PASTE(atomic_, T) *)far;
            atomic_store_explicit(cell, (T)NAN, memory_order_relaxed);
            atomic_fetch_min_explicit(cell, (T)3, memory_order_relaxed, memory_scope_device);
            out[0] = atomic_fetch_max(cell, (T)NAN);
            out[1] = atomic_fetch_min(cell, (T)NAN);
            out[2] = atomic_fetch_max(cell, (T)5);
            out[3] = atomic_fetch_sub_explicit(cell, (T)7, memory_order_acq_rel);
            out[4] = atomic_fetch_add(cell, (T)0.5f);
            out[5] = atomic_exchange_explicit(cell, (T)9, memory_order_relaxed);
            out[6] = atomic_load(cell);
            out[7] = atomic_load_explicit(cell, memory_order_acquire, memory_scope_work_group);
        }
    });
    const long double expected[8] = {3, 3, 3, 5, -2, -1.5, 9, 9};
    FOR_SCALARS (type, HALF, DOUBLE) {
        cl_double out[2 * COUNT_OF(expected)] = {0}, cell[1] = {0};
        TEST_RUN(test_kernel(source_for(type, source), "-cl-std=CL3.0"), RANGE_1D(1, 1),
                 ARG_ARRAY(out), ARG_ARRAY(cell));
        for (size_t i = 0; i < COUNT_OF(out); i++)
            EXPECT_NEAR(scalar_get(type, out, i), expected[i % COUNT_OF(expected)], 0);
    }
}

TEST(atomic_counters_hand_out_each_number_once)
{
    enum { ITEMS = 1000, FIRST = 5 };
    cl_kernel kernel =
        test_kernel("#pragma OPENCL EXTENSION cl_ext_atomic_counters_32 : enable\n"
                    "kernel void k(counter32_t up, counter32_t down, global uint *seen) {"
                    "    seen[atomic_inc(up) - 5] += 1; atomic_dec(down); }",
                    "-Werror");
    cl_uint up[] = {FIRST}, down[] = {FIRST + ITEMS}, seen[ITEMS] = {0};
    TEST_RUN(kernel, RANGE_1D(ITEMS, 0), ARG_ARRAY(up), ARG_ARRAY(down), ARG_ARRAY(seen));
    EXPECT_EQ(up[0], FIRST + ITEMS);
    EXPECT_EQ(down[0], FIRST);
    for (int i = 0; i < ITEMS; i++)
        EXPECT_EQ(seen[i], 1);
}
