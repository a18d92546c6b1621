/* Each kind of finding, in a faulty program and its corrected twin. A line of a file in kernels/
 * says in a comment what is to be reported on it, and nothing else may be. */
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <stdlib.h>
#include <string.h>

static struct test_outcome check(const char *subject, const char *twin, const char *options)
{
    struct test_outcome outcome = TEST_COMMAND(
        test_build_path("tools/weft"), "check", "--sources", test_source_path("tests/check"),
        test_build_path("tests/check/check-subject"), subject, twin, options);
    test_note("%s %s printed:\n%s%s", subject, twin, outcome.out, outcome.err);
    EXPECT_CONTAINS(outcome.out, "finished");
    return outcome;
}

static void expect_clean(const char *subject, const char *options)
{
    struct test_outcome outcome = check(subject, "right", options);
    EXPECT_STRING(outcome.err, "weft check: 0 errors, 0 warnings\n");
    EXPECT_EQ(outcome.status, 0);
}

static bool has_line(const char *report, const char *start, const char *level, const char *words)
{
    for (char *rest = test_format("%s", report), *line; (line = strsep(&rest, "\n"));)
        if (strstr(line, start) && strstr(line, level) && strstr(line, words))
            return true;
    return false;
}

static void expect_commented_findings(const char *name, const char *options)
{
    const char *path = test_source_path(test_format("tests/check/kernels/%s", name));
    expect_clean(path, options);
    struct test_outcome outcome = check(path, "faulty", options);
    EXPECT_EQ(outcome.status, 1);
    char *rest = test_read_file(path, NULL);
    int number = 1, errors = 0;
    for (char *line; (line = strsep(&rest, "\n")); number++) {
        char *words = strstr(line, "// error: ");
        errors += words != NULL;
        if (!words && !(words = strstr(line, "// note: ")))
            continue;
        const char *level = strsep(&words, ":") + strlen("//");
        EXPECT_THAT(has_line(outcome.err, test_format("/%s:%d:", name, number), level, words + 1),
                    "line %d has no%s:%s", number, level, words);
    }
    EXPECT_CONTAINS(outcome.err, test_format("weft check: %d errors, 0 warnings", errors));
}

#define TEST_KERNELS(name, file, options)         \
    TEST(name)                                    \
    {                                             \
        expect_commented_findings(file, options); \
    }

TEST_KERNELS(finds_accesses_out_of_bounds, "bounds.cl", NULL)
TEST_KERNELS(finds_forbidden_accesses_and_divisions, "access.cl", NULL)
TEST_KERNELS(finds_races_and_divergence, "races.cl", NULL)
TEST_KERNELS(finds_uninitialised_values, "uninitialised.cl", NULL)
TEST_KERNELS(finds_undefined_arithmetic, "arithmetic.cl", NULL)
TEST_KERNELS(finds_faults_in_asynchronous_copies, "copies.cl", NULL)
TEST_KERNELS(finds_faults_in_opencl_c_3, "opencl3.cl", "-cl-std=CL3.0")
TEST_KERNELS(finds_the_same_without_optimising, "bounds.cl", "-cl-opt-disable -g")

static void expect_scenario(const char *name, int status, const char *words)
{
    if (strstr(words, "[unmapped]"))
        test_beyond_emulator("qemu drops the madvise that lets Linux say which pages were used");
    expect_clean(name, NULL);
    struct test_outcome outcome = check(name, "faulty", NULL);
    EXPECT_CONTAINS(outcome.err, words);
    EXPECT_CONTAINS(outcome.err, status ? "1 error, 0 warnings" : "0 errors, 1 warning\n");
    EXPECT_EQ(outcome.status, status);
}

#define TEST_SCENARIO(name, status, words)     \
    TEST(finds_##name)                         \
    {                                          \
        expect_scenario(#name, status, words); \
    }

TEST(finds_host_pointers_that_a_gpu_could_not_follow, .settings = "WEFT_AS=gpu")
{
    expect_scenario("host_pointer", 1, "which is in no buffer or live SVM allocation");
}

TEST_SCENARIO(sub_buffer, 1, "argument 'data' at offset 256 (size 256) [out-of-bounds]")
TEST_SCENARIO(same_buffer_twice, 1, "argument 'to' at offset 252 (size 256) [data-race]")
TEST_SCENARIO(transfers, 1, "argument 'data' at offset 252 (size 256) [uninitialised]")
TEST_SCENARIO(read_only_buffer, 1, "which is read-only [read-only]")
TEST_SCENARIO(uneven_groups, 1, "by work-item (104, 2) (local ID (0, 0) in group (1, 1))")
TEST_SCENARIO(enqueued_block, 1, "at offset 256 (size 256) [out-of-bounds]")
TEST_SCENARIO(mapped_buffer, 1, "while the host has it mapped [mapped]")
TEST_SCENARIO(mapped_image, 1, "'picture' at offset 0 (size 256) while the host has it mapped")
TEST_SCENARIO(shared_mapped, 1, "while the host has it mapped [mapped]")
TEST_SCENARIO(shared_overrun, 1, "argument 'data' at offset 512 (size 512) [out-of-bounds]")
TEST_SCENARIO(shared_indirect, 1, "at offset 16384 (size 256) [out-of-bounds]")
TEST_SCENARIO(shared_unset, 1, "argument 'data' at offset 128 (size 256) [uninitialised]")
TEST_SCENARIO(image_overrun, 1, "image argument 'picture' at pixel (0, 8) (size (8, 8))")
TEST_SCENARIO(unset_row, 1, "an address depends on an uninitialised value")
TEST_SCENARIO(linked_program, 1, "    1 | void put(global int *p) { p[get_global_id(0) + 1] = 1; }")
TEST_SCENARIO(forked_child, 1, "[out-of-bounds]")
TEST_SCENARIO(failed_call, 0, "warning: clEnqueueWriteBuffer failed with CL_INVALID_VALUE: 256")
TEST_SCENARIO(leak, 0, "warning: never released: 2 events, 1 memory object [leak]")
TEST_SCENARIO(late_race, 1, "at offset 16384 (size 32768) [data-race]")
TEST_SCENARIO(race_between_far_groups, 1, "it races with this write by an earlier group")
TEST_SCENARIO(image_read_outside, 1, "read from image argument 'picture' at pixel (8, 0)")
TEST_SCENARIO(image_race, 1, "write of 4 bytes to image argument 'picture' at offset 0")
TEST_SCENARIO(unset_variable_read_back, 1, ".cl:6:54: error: an uninitialised value is stored")
TEST_SCENARIO(scattered_output, 1, "nothing has written: 88 bytes, from offset 0 (size 256)")
TEST_SCENARIO(output_with_margins, 0, "32 bytes, from offset 28 (size 256) [unset-output]")
TEST_SCENARIO(scattered_output_with_flags, 0, "88 bytes, from offset 0 (size 256) [unset-output]")
TEST_SCENARIO(partly_used_output, 0, "64 bytes, from offset 192 (size 256) [unset-output]")
TEST_SCENARIO(atomic_stall, 0, "keeps reading a value that does not change [stall]")
TEST_SCENARIO(volatile_stall, 0, "keeps reading a value that does not change [stall]")
TEST_SCENARIO(groups_that_meet, 0, "so the groups now take turns")
TEST_SCENARIO(groups_that_meet_by_barriers, 0, "so the groups now take turns")
TEST_SCENARIO(groups_that_meet_in_host_memory, 0, "so the groups now take turns")
TEST_SCENARIO(long_work_that_tests_a_flag, 0, "keeps reading a value that does not change [stall]")
TEST_SCENARIO(not_portable, 0, ".cl:7:19: warning: not portable: incompatible pointer types")

TEST_SCENARIO(two_queues, 1, "FillBuffer writes 8 bytes of a buffer at offset 16 (size 256) that")
TEST_SCENARIO(out_of_order, 1, "that clEnqueueFillBuffer writes, and nothing orders the two")
TEST_SCENARIO(interleaved_queues, 1, "writes 1 byte of global argument 'data' at offset 36 ")
TEST_SCENARIO(user_event, 1, "writes 4 bytes of a buffer at offset 0 (size 256)")
TEST_SCENARIO(semaphore, 1, "that clEnqueueFillBuffer writes, and nothing orders the two")
TEST_SCENARIO(image_in_two_queues, 1, "of image argument 'picture' at offset 64 (size 256) that")
TEST_SCENARIO(unawaited_read, 0, "nothing waits for this non-blocking read [unawaited]")
TEST_SCENARIO(source_reused, 1, "the host changes some of the 4 bytes that clEnqueueWriteBuffer")
TEST_SCENARIO(source_freed, 1, "the host frees some of the 262144 bytes")
TEST_SCENARIO(early_map, 1, "the host uses byte 12 of the 256 that clEnqueueMapBuffer maps")
TEST_SCENARIO(host_pointer_unmapped, 1, "with no map or read since [unmapped]")
TEST_SCENARIO(host_pointer_in_system_call, 1, "with no map or read since [unmapped]")
TEST_SCENARIO(early_shared_read, 1, "byte 131072 of the 262144 that clEnqueueNDRangeKernel writes")
TEST_SCENARIO(early_free, 1, "host race: clSVMFree frees 262144 bytes")
TEST_SCENARIO(released_after_launch, 1, " 300  use-after-release ")
TEST_SCENARIO(released_argument, 1, "uses a memory object that has been released")
TEST_SCENARIO(released_twice, 1, "clReleaseProgram uses a program that has been released")
TEST_SCENARIO(freed_in_kernel, 1, "at offset 0 (size 256), which has been freed")
TEST_SCENARIO(freed_in_fill, 1, "clEnqueueSVMMemFill uses shared memory that has been freed")
TEST_SCENARIO(freed_on_host, 1, "  used by the host\n    use_on_host at ")
TEST_SCENARIO(freed_twice, 1, "clSVMFree uses shared memory that has been freed")

TEST(finds_a_read_before_any_kind_of_wait)
{
    EXPECT_CONTAINS(check("early_read", "right", NULL).err, " 0 errors, 0 warnings");
    const char *report = check("early_read", "faulty", NULL).err;
    EXPECT_CONTAINS(report, "the host uses byte 131072 of the 262144 that clEnqueueReadBuffer");
    EXPECT_CONTAINS(report, "|         must(host[MIDDLE] != 7");
}

TEST(finds_an_unmapped_host_pointer_on_a_gpu, .settings = "WEFT_AS=gpu")
{
    expect_scenario("host_pointer_unmapped", 1, "with no map or read since [unmapped]");
}

TEST(a_released_handle_says_where_it_was_made_and_released)
{
    expect_clean("released_event", NULL);
    const char *report = check("released_event", "faulty", NULL).err;
    EXPECT_CONTAINS(report, "  used by clWaitForEvents\n    released_event at ");
    EXPECT_CONTAINS(report, "  released by clReleaseEvent\n    released_event at ");
    EXPECT_CONTAINS(report, "  made by clEnqueueMarkerWithWaitList\n    released_event at ");
    EXPECT_CONTAINS(report, "1 error, 0 warnings");
}

TEST(memory_leaves_quarantine_fit_for_use)
{
    expect_clean("many_frees", NULL);
}

TEST(a_kernel_and_the_host_may_wait_for_each_other)
{
    expect_clean("handshake", NULL);
}

TEST(probes_and_a_free_after_an_unmap_are_no_findings)
{
    expect_clean("harmless_habits", NULL);
}

TEST(it_refuses_before_memory_runs_out, .settings = "SMALL_MACHINE=1")
{
    expect_clean("large_buffers", NULL);
    struct test_outcome outcome = check("large_buffers", "faulty", NULL);
    EXPECT_CONTAINS(outcome.err, "error: there is not enough memory to check kernel 'k'");
    EXPECT_EQ(outcome.status, 1);
}

TEST(other_faults_stay_the_applications)
{
    expect_clean("own_fault", NULL);
    struct test_outcome outcome =
        TEST_COMMAND(test_build_path("tools/weft"), "check",
                     test_build_path("tests/check/check-subject"), "own_fault", "faulty");
    EXPECT_CONTAINS(outcome.err, "the program ended early (Segmentation fault)");
}

TEST(a_launch_that_hangs_after_a_divergent_barrier_is_ended)
{
    expect_clean("endless_divergence", NULL);
    struct test_outcome outcome = check("endless_divergence", "faulty", NULL);
    EXPECT_CONTAINS(outcome.err, "only 63 of the group's 64 work-items");
    EXPECT_CONTAINS(outcome.err, "the launch was ended");
    EXPECT_EQ(outcome.status, 1);
}

TEST(a_launch_that_waits_for_another_is_ended)
{
    expect_clean("launches_that_meet", NULL);
    struct test_outcome outcome = check("launches_that_meet", "faulty", NULL);
    EXPECT_CONTAINS(outcome.err, "it seems to wait for a group or launch that cannot start");
    EXPECT_EQ(outcome.status, 1);
}

TEST(findings_and_results_are_the_same_on_any_number_of_threads)
{
    setenv("WEFT_THREADS", "1", true);
    struct test_outcome alone = check("fault_in_a_late_group", "faulty", NULL);
    EXPECT_CONTAINS(alone.out, "sum 131072\n");
    EXPECT_CONTAINS(alone.err, "work-item 60000 ");
    EXPECT_CONTAINS(alone.err, " 6  out-of-bounds");
    setenv("WEFT_THREADS", "4", true);
    EXPECT_CONTAINS(check("fault_in_a_late_group", "right", NULL).out, "sum 131072\n");
    struct test_outcome shared = check("fault_in_a_late_group", "faulty", NULL);
    EXPECT_STRING(shared.out, alone.out);
    EXPECT_STRING(shared.err, alone.err);
}
