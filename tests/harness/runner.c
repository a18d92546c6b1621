/* The main function of every test program: runs the chosen tests, each in a child process. */
#include "tests/harness/leaks.h"
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <fcntl.h>
#include <ftw.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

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
    pid_t process;
    double started, deadline;
    bool timed_out;
    char folder[256];
};

enum result { PASSED, FAILED, SKIPPED, RESULT_COUNT };

static struct test *tests, **last_test = &tests;
static const struct test *current_test;

void test_register(struct test *test)
{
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

static const char *path_in(const struct job *job, const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", job->folder, name);
    return path;
}

static void make_folder(struct job *job)
{
    const char *parent = getenv("TMPDIR");
    snprintf(job->folder, sizeof job->folder, "%s/weft-test-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(job->folder) || mkdir(path_in(job, "work"), 0700) != 0 ||
        mkdir(path_in(job, "cache"), 0700) != 0)
        FAIL("cannot make %s: %m", job->folder);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static void apply_settings(const char *settings)
{
    char *words = test_format("%s", settings), *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        putenv(word);
}

__attribute__((noreturn)) static void run_test(const struct job *job)
{
    test_set_folder(job->folder);
    if (getenv("TEST_COMPILER"))
        setenv("WEFT_COMPILER", test_compiler_path(), 1);
    const char *driver = getenv("TEST_ICD");
    setenv("OCL_ICD_VENDORS", driver ? driver : test_build_path("vendors/weft.icd"), 1);
    unsetenv("OCL_ICD_FILENAMES");
    setenv("XDG_CACHE_HOME", path_in(job, "cache"), 1);
    unsetenv("WEFT_CACHE_DIR");
    /* What a test starts need release nothing, and may be built without AddressSanitizer. This
     * process has read its own options already. */
    const char *options = getenv("ASAN_OPTIONS");
    if (options)
        setenv("ASAN_OPTIONS", test_format("%s:detect_leaks=0:verify_asan_link_order=0", options),
               1);
    if (job->test->settings)
        apply_settings(job->test->settings);
    if (chdir(path_in(job, "work")) != 0)
        FAIL("cannot enter %s: %m", job->folder);

    test_excuse_unreleased_objects();
    current_test = job->test;
    current_test->run();
    if (!test_expected_anything())
        FAIL("%s expects nothing", job->test->name);
    test_write_text(path_in(job, "finished"), "");
    exit(0);
}

static void start(struct job *job, const struct test *test, const sigset_t *signal_mask)
{
    const char *scale = getenv("TEST_TIME_SCALE");
    double seconds = test->seconds ? test->seconds : DEFAULT_SECONDS;
    *job = (struct job){.test = test, .started = now()};
    job->deadline = job->started + seconds * (scale ? strtod(scale, NULL) : 1);
    make_folder(job);
    fflush(stdout);
    job->process = fork();
    if (job->process < 0)
        FAIL("cannot fork: %m");
    if (job->process > 0)
        return;

    /* A group of its own, so that whatever the test starts can be ended with it. */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, signal_mask, NULL);
    int output = open(path_in(job, "output"), O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (output < 0 || dup2(output, STDOUT_FILENO) < 0 || dup2(output, STDERR_FILENO) < 0)
        FAIL("cannot capture output: %m");
    close(output);
    run_test(job);
}

static const char *fault_of(const struct job *job, int status)
{
    if (job->timed_out)
        return "out of time";
    if (WIFSIGNALED(status))
        return strsignal(WTERMSIG(status));
    if (WEXITSTATUS(status) != 0)
        return "failed";
    return access(path_in(job, "finished"), F_OK) == 0 ? NULL : "exited before its end";
}

static enum result report(const struct job *job, int status, bool verbose)
{
    if (status == 0 && access(path_in(job, TEST_REASON_FILE), F_OK) == 0) {
        printf("SKIP %s: %s\n", job->test->name,
               test_read_file(path_in(job, TEST_REASON_FILE), NULL));
        return SKIPPED;
    }
    const char *fault = fault_of(job, status);
    if (fault)
        printf("FAIL %s (%s): %s\n", job->test->name, job->test->file, fault);
    else if (verbose)
        printf("ok   %s (%.2f s)\n", job->test->name, now() - job->started);
    if (fault || verbose)
        fputs(test_read_file(path_in(job, "output"), NULL), stdout);
    return fault ? FAILED : PASSED;
}

static enum result finish(struct job *job, int status, bool verbose)
{
    kill(-job->process, SIGKILL);
    enum result result = report(job, status, verbose);
    nftw(job->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    job->test = NULL;
    return result;
}

static bool has_ended(struct job *job, int *status)
{
    if (now() > job->deadline) {
        job->timed_out = true;
        kill(job->process, SIGKILL);
    }
    return waitpid(job->process, status, WNOHANG) == job->process;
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
    sigset_t child_signal, old_mask;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_signal, &old_mask);

    static struct job jobs[MAX_JOBS];
    unsigned running = 0, counts[RESULT_COUNT] = {0};
    const struct test *next = next_match(tests, options->patterns);
    while (next || running) {
        for (struct job *job = jobs; job < jobs + options->jobs; job++) {
            int status = 0;
            if (job->test && has_ended(job, &status)) {
                counts[finish(job, status, options->verbose)]++;
                running--;
            }
            if (!job->test && next) {
                start(job, next, &old_mask);
                running++;
                next = next_match(next->next, options->patterns);
            }
        }
        if (running)
            sigtimedwait(&child_signal, NULL, &(struct timespec){.tv_nsec = 250000000});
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
    struct options options = parse_options(argc, argv);
    const struct test *first = next_match(tests, options.patterns);
    if (options.list) {
        for (const struct test *test = first; test; test = next_match(test->next, options.patterns))
            puts(test->name);
        return 0;
    }
    if (options.here && first) {
        struct job job = {.test = first};
        make_folder(&job);
        printf("running %s in %s\n", first->name, job.folder);
        run_test(&job);
    }
    return run_all(&options);
}
