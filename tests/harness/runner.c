/* The main function of every test program: runs the chosen tests, each in a child process. */
#include "tests/harness/leaks.h"
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { DEFAULT_SECONDS = 60, DEFAULT_JOBS = 2, MAX_JOBS = 64 };

static const char usage[] =
    "usage: %s [OPTION]... [PATTERN]...\n"
    "Runs the tests whose name or file contains a PATTERN, or all.\n"
    "  -j, --jobs N   run N tests at a time (default 2)\n"
    "  -v, --verbose  print every test, with its time and output\n"
    "  -l, --list     print the names only\n"
    "      --here     run the first match in this process, for a debugger\n"
    "TEST_ICD names another driver to test. TEST_TIME_SCALE multiplies the time limits.\n"
    "TEST_NEEDS_ALL fails, rather than skips, a test whose program is not installed.\n";

struct options {
    long jobs;
    bool verbose, list, here;
    char **patterns;
};

struct job {
    const struct test *test; /* null while the slot is free */
    struct test_process process;
    double started, deadline;
    bool timed_out;
    const char *folder;
};

enum result { PASSED, FAILED, SKIPPED, RESULT_COUNT };

static struct test *tests, **last_test = &tests;
static const struct test *current_test;

void test_register(struct test *test)
{
    static size_t count;
    test->number = count++;
    *last_test = test;
    last_test = &test->next;
}

const struct test *test_current(void)
{
    return current_test;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static const char *path_in(const char *folder, const char *name)
{
    return test_format("%s/%s", folder, name);
}

/* For the next test that starts. */
static const char *make_folder(void)
{
    const char *folder = test_make_temporary_folder();
    test_make_folder(path_in(folder, "work"));
    test_make_folder(path_in(folder, "cache"));
    test_set_variable(TEST_FOLDER_VARIABLE, folder);
    return folder;
}

static void apply_settings(const char *settings)
{
    char *words = test_format("%s", settings);
    for (char *word; (word = strsep(&words, " "));) {
        const char *name = strsep(&word, "=");
        test_set_variable(name, word);
    }
}

__attribute__((noreturn)) static void run_test(size_t number)
{
    const struct test *test = tests;
    while (test->number != number)
        test = test->next;
    const char *folder = test_format("%s", test_folder());
    if (getenv("TEST_COMPILER") || !TEST_HAS_COMPILER)
        test_set_variable("WEFT_COMPILER", test_compiler_path());
    test_choose_driver(test_variable("TEST_ICD"));
    test_choose_cache_folder(path_in(folder, "cache"));
    test_set_variable("WEFT_CACHE_DIR", NULL);
    /* What a test starts need release nothing, and may be built without AddressSanitizer. This
     * process has read its own options already. */
    const char *options = getenv("ASAN_OPTIONS");
    if (options)
        test_set_variable("ASAN_OPTIONS",
                          test_format("%s:detect_leaks=0:verify_asan_link_order=0", options));
    if (test->settings)
        apply_settings(test->settings);
    test_enter_folder(path_in(folder, "work"));

    test_excuse_unreleased_objects();
    current_test = test;
    test->run();
    if (!test_expected_anything())
        FAIL("%s expects nothing", test->name);
    test_write_text(path_in(folder, "finished"), "");
    exit(0);
}

static void start(struct job *job, const struct test *test)
{
    const char *scale = getenv("TEST_TIME_SCALE");
    double seconds = test->seconds ? test->seconds : DEFAULT_SECONDS;
    *job = (struct job){.test = test, .started = now(), .folder = make_folder()};
    job->deadline = job->started + seconds * (scale ? strtod(scale, NULL) : 1);
    job->process = test_start_process(run_test, test->number, path_in(job->folder, "output"));
}

static enum result report(const struct job *job, const char *fault, bool verbose)
{
    const char *reason = path_in(job->folder, TEST_REASON_FILE);
    if (test_exists(reason)) {
        printf("SKIP %s: %s\n", job->test->name, test_read_file(reason, NULL));
        return SKIPPED;
    }
    if (job->timed_out)
        fault = "out of time";
    if (!fault && !test_exists(path_in(job->folder, "finished")))
        fault = "exited before its end";
    if (fault)
        printf("FAIL %s (%s): %s\n", job->test->name, job->test->file, fault);
    else if (verbose)
        printf("ok   %s (%.2f s)\n", job->test->name, now() - job->started);
    if (fault || verbose)
        fputs(test_read_file(path_in(job->folder, "output"), NULL), stdout);
    return fault ? FAILED : PASSED;
}

static enum result finish(struct job *job, const char *fault, bool verbose)
{
    test_release_process(job->process);
    enum result result = report(job, fault, verbose);
    fflush(stdout);
    test_remove(job->folder);
    job->test = NULL;
    return result;
}

static bool has_ended(struct job *job, const char **fault)
{
    job->timed_out = now() > job->deadline;
    if (job->timed_out)
        test_kill_process(job->process);
    return test_process_has_ended(job->process, fault);
}

static const struct test *next_match(const struct test *test, char **patterns)
{
    for (; test && patterns[0]; test = test->next)
        for (char **pattern = patterns; *pattern; pattern++)
            if (strstr(test->name, *pattern) || strstr(test->file, *pattern))
                return test;
    return test;
}

static int run_all(const struct options *options)
{
    static struct job jobs[MAX_JOBS];
    unsigned running = 0, counts[RESULT_COUNT] = {0};
    const struct test *next = next_match(tests, options->patterns);
    while (next || running) {
        for (struct job *job = jobs; job < jobs + options->jobs; job++) {
            const char *fault;
            if (job->test && has_ended(job, &fault)) {
                counts[finish(job, fault, options->verbose)]++;
                running--;
            }
            if (!job->test && next) {
                start(job, next);
                running++;
                next = next_match(next->next, options->patterns);
            }
        }
        if (running)
            test_await_processes();
    }
    printf("%u passed, %u failed", counts[PASSED], counts[FAILED]);
    if (counts[SKIPPED])
        printf(", %u skipped", counts[SKIPPED]);
    putchar('\n');
    return counts[FAILED] != 0;
}

static struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"jobs", required_argument, NULL, 'j'}, {"verbose", no_argument, NULL, 'v'},
        {"list", no_argument, NULL, 'l'},       {"here", no_argument, NULL, 'H'},
        {"help", no_argument, NULL, 'h'},       {0},
    };
    struct options options = {.jobs = DEFAULT_JOBS};
    for (int letter; (letter = getopt_long(argc, argv, "j:vlh", known, NULL)) != -1;) {
        options.verbose |= letter == 'v';
        options.list |= letter == 'l';
        options.here |= letter == 'H';
        if (letter == 'j')
            options.jobs = strtol(optarg, NULL, 10);
        if (letter == 'h' || letter == '?' || options.jobs < 1 || options.jobs > MAX_JOBS) {
            printf(usage, argv[0]);
            exit(letter == 'h' ? 0 : 2);
        }
    }
    options.patterns = argv + optind;
    return options;
}

int main(int argc, char **argv)
{
    test_prepare_process();
    struct options options = parse_options(argc, argv);
    const struct test *first = next_match(tests, options.patterns);
    if (options.list) {
        for (const struct test *test = first; test; test = next_match(test->next, options.patterns))
            puts(test->name);
        return 0;
    }
    if (options.here && first) {
        printf("running %s in %s\n", first->name, make_folder());
        run_test(first->number);
    }
    return run_all(&options);
}
