/* Generates kernels, runs each under several settings, and compares the results with the host's. */
#include "tests/generator/generate.h"
#include "tests/generator/shrink.h"
#include "tests/generator/workers.h"

#include <err.h>
#include <ftw.h>
#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char usage[] =
    "usage: try-kernels [OPTION]...\n"
    "       try-kernels --replay FILE [--settings WORDS]\n"
    "Runs generated kernels unvectorised, as a first variant and as a specialised one, and\n"
    "checks every result against the host's, or where that leaves bits open, against the\n"
    "unvectorised one. A kernel that fails is shrunk and printed.\n"
    "  --first SEED      the first seed (default 1)\n"
    "  --count N         how many seeds (default 300, or no end with --seconds)\n"
    "  --seconds N       start no kernel after N seconds\n"
    "  --jobs N          kernels at a time (default 2)\n"
    "  --statements N    the rough size of a kernel, up to 60 (default 9)\n"
    "  --without LIST    leave out any of waits,lock-step,undefined, which OpenCL does not "
    "promise\n"
    "  --containing TEXT try only the kernels whose source has TEXT\n"
    "  --settings WORDS  use only these, as in 'WEFT_VECTOR_WIDTH=8 WEFT_TILE_ROWS=2', or ''\n"
    "  --failures N      stop after N failures (default 5)\n"
    "  --shrink N        seconds to spend on shrinking each (default 30)\n"
    "  --time-limit N    seconds after which a kernel is taken to hang (default 30)\n"
    "  --save FOLDER     write each failure to FOLDER/SEED.case, for --replay\n"
    "  --print           print the kernels and run none\n"
    "  --replay FILE     run a saved kernel in this process, as for a debugger or an IR dump\n"
    "  --spirv COMMAND   build from the SPIR-V that COMMAND prints for $SOURCE and $OPTIONS\n"
    "  --icd PATH        the driver (default: TEST_ICD, or the Weft of this build)\n";

#ifdef __x86_64__
#define OLD_CPU "WEFT_CPU=sse2"
#define MIDDLING_CPU "WEFT_CPU=avx2"
#else
#define OLD_CPU "WEFT_VECTOR_WIDTH=2"
#define MIDDLING_CPU ""
#endif
#define REFERENCE "WEFT_VECTOR_WIDTH=1"
#define HOT "WEFT_SPECIALISE=always "

/* The lengths have no common factor, so that every pair comes up. */
static const char *const first_settings[] = {
    "", "", "WEFT_VECTOR_WIDTH=16", "WEFT_VECTOR_WIDTH=4", "WEFT_VECTOR_WIDTH=32", OLD_CPU, "",
};
static const char *const hot_settings[] = {HOT, HOT, HOT OLD_CPU, HOT, HOT MIDDLING_CPU};

static struct {
    uint64_t first, count, seconds, jobs, statements, failures, shrink_seconds, time_limit;
    const char *settings, *save, *replay, *icd, *containing;
    unsigned features;
    bool print;
} options = {.first = 1,
             .containing = "",
             .features = ALL_FEATURES,
             .jobs = 2,
             .statements = DEFAULT_STATEMENTS,
             .failures = 5,
             .shrink_seconds = 30,
             .time_limit = 30};

/* Shared by all jobs. */
struct progress {
    _Atomic uint64_t taken, agreed, failed;
};

struct failure {
    struct trial *trial;
    const char *settings;
    struct verdict verdict;
    time_t deadline;
    bool needs_reference; /* only the bits that it settles are wrong */
};

static bool prepare(struct failure *failure, struct kernel *kernel)
{
    return !make_trial(failure->trial, kernel) &&
           (!failure->needs_reference || workers_try(REFERENCE)->outcome == AGREED);
}

static bool still_fails(struct kernel *kernel, void *context)
{
    struct failure *failure = context;
    if (time(NULL) >= failure->deadline || !prepare(failure, kernel))
        return false;
    const struct verdict *verdict = workers_try(failure->settings);
    if (verdict->outcome != failure->verdict.outcome)
        return false;
    failure->verdict = *verdict;
    return true;
}

static void save(const struct failure *failure, uint64_t seed)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%" PRIu64 ".case", options.save, seed);
    FILE *file = fopen(path, "we");
    if (!file)
        err(2, "cannot write %s", path);
    write_trial(file, failure->trial, failure->settings, true);
    fclose(file);
}

static void report(struct failure *failure, struct kernel *kernel, uint64_t seed)
{
    /* Shrinking could turn the fault that a build log tells of into an honest syntax error. */
    if (failure->verdict.outcome != BUILD_FAILED) {
        failure->deadline = time(NULL) + (time_t)options.shrink_seconds;
        failure->needs_reference =
            failure->verdict.outcome == WRONG_RESULT && !still_fails(kernel, failure);
        shrink(kernel, still_fails, failure);
        prepare(failure, kernel);
    }
    if (options.save)
        save(failure, seed);
    printf("FAIL seed %" PRIu64 " with settings '%s': %s\n", seed, failure->settings,
           failure->verdict.message);
    write_trial(stdout, failure->trial, failure->settings, !options.save);
    fflush(stdout);
}

static void try_seed(struct progress *progress, struct trial *trial, uint64_t seed)
{
    static struct kernel kernel;
    generate(&kernel, seed, (unsigned)options.statements, options.features);
    const char *reason = make_trial(trial, &kernel);
    if (reason)
        errx(2, "seed %" PRIu64 " cannot be tried: %s", seed, reason);
    if (!strstr(trial->source, options.containing))
        return;
    if (options.print) {
        write_trial(stdout, trial, "", false);
        return;
    }

    const char *hot = hot_settings[seed % (sizeof hot_settings / sizeof *hot_settings)];
    char random_plan[128];
    snprintf(random_plan, sizeof random_plan, "%s WEFT_PLAN=random:%" PRIu64, hot, seed);
    const char *usual[] = {REFERENCE,
                           first_settings[seed % (sizeof first_settings / sizeof *first_settings)],
                           hot, random_plan, NULL};
    const char *asked[] = {options.settings, NULL};
    bool agreed = true;
    for (const char **each = options.settings ? asked : usual; agreed && *each; each++) {
        struct failure failure = {trial, *each, *workers_try(*each), 0, false};
        agreed = failure.verdict.outcome == AGREED;
        if (!agreed)
            report(&failure, &kernel, seed);
    }
    workers_forget(random_plan);
    *(agreed ? &progress->agreed : &progress->failed) += 1;
}

static void run_job(struct progress *progress)
{
    /* A whole report goes out in one piece, so that those of two jobs do not mix. */
    static char output[1 << 20];
    setvbuf(stdout, output, _IOFBF, sizeof output);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    struct trial *trial = workers_open((unsigned)options.time_limit);
    time_t end = time(NULL) + (time_t)options.seconds;
    while (progress->failed < options.failures && (!options.seconds || time(NULL) < end)) {
        uint64_t taken = progress->taken++;
        if (taken >= options.count)
            break;
        try_seed(progress, trial, options.first + taken);
    }
    workers_close();
}

static int run_campaign(void)
{
    struct progress *progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (progress == MAP_FAILED)
        err(2, "cannot map memory");
    for (uint64_t job = 0; job < options.jobs; job++) {
        pid_t process = fork();
        if (process < 0)
            err(2, "cannot start a job");
        if (process == 0) {
            run_job(progress);
            exit(0);
        }
    }
    for (int status = 0; wait(&status) > 0;)
        if (status != 0) {
            puts("FAIL: a job of the generator itself ended early");
            progress->failed++;
        }
    if (!options.print)
        printf("%" PRIu64 " kernels agreed, %" PRIu64 " failed\n", progress->agreed,
               progress->failed);
    return progress->failed != 0;
}

static int replay(void)
{
    static struct trial trial;
    static struct verdict verdict;
    char settings[MAX_SETTINGS];
    FILE *file = fopen(options.replay, "re");
    if (!file)
        err(2, "cannot read %s", options.replay);
    if (!read_trial(file, &trial, settings))
        errx(2, "%s is not a saved kernel", options.replay);
    fclose(file);
    apply_settings(options.settings ? options.settings : settings);
    attempt(&trial, &verdict);
    puts(verdict.outcome == AGREED ? "agreed" : verdict.message);
    return verdict.outcome != AGREED;
}

static uint64_t number(uint64_t least, uint64_t most)
{
    char *end = NULL;
    uint64_t value = strtoull(optarg, &end, 10);
    if (end == optarg || *end || value < least || value > most)
        errx(2, "%s is not a number from %" PRIu64 " to %" PRIu64, optarg, least, most);
    return value;
}

static unsigned features_listed(void)
{
    static char *const names[] = {"waits", "lock-step", "undefined", NULL};
    unsigned features = 0;
    for (char *rest = optarg, *word; *rest;) {
        int index = getsubopt(&rest, names, &word);
        if (index < 0)
            errx(2, "%s is not a feature", word);
        features |= 1U << index;
    }
    return features;
}

static void parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"first", 1, NULL, 'f'},    {"count", 1, NULL, 'c'},      {"seconds", 1, NULL, 't'},
        {"jobs", 1, NULL, 'j'},     {"statements", 1, NULL, 'n'}, {"settings", 1, NULL, 'e'},
        {"failures", 1, NULL, 'x'}, {"shrink", 1, NULL, 'k'},     {"time-limit", 1, NULL, 'l'},
        {"save", 1, NULL, 's'},     {"print", 0, NULL, 'p'},      {"replay", 1, NULL, 'r'},
        {"icd", 1, NULL, 'i'},      {"spirv", 1, NULL, 'v'},      {"help", 0, NULL, 'h'},
        {"without", 1, NULL, 'w'},  {"containing", 1, NULL, 'C'}, {0},
    };
    options.icd = getenv("TEST_ICD");
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (letter) {
        case 'f': options.first = number(0, INT64_MAX); break;
        case 'c': options.count = number(1, INT64_MAX); break;
        case 't': options.seconds = number(1, INT_MAX); break;
        case 'j': options.jobs = number(1, 1024); break;
        case 'n': options.statements = number(1, MAX_STATEMENTS_ASKED); break;
        case 'x': options.failures = number(1, INT_MAX); break;
        case 'k': options.shrink_seconds = number(0, INT_MAX); break;
        case 'l': options.time_limit = number(1, INT_MAX / 1000); break;
        case 'e': options.settings = optarg; break;
        case 's': options.save = optarg; break;
        case 'r': options.replay = optarg; break;
        case 'i': options.icd = optarg; break;
        case 'w': options.features &= ~features_listed(); break;
        case 'C': options.containing = optarg; break;
        case 'v': spirv_command = optarg; break;
        case 'p': options.print = true; break;
        default: fputs(usage, stdout); exit(letter == 'h' ? 0 : 2);
        }
    }
    if (optind < argc)
        errx(2, "%s is not an option", argv[optind]);
    if (!options.count)
        options.count = options.seconds ? INT64_MAX : 300;
    if (options.print)
        options.jobs = 1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

int main(int argc, char **argv)
{
    parse_options(argc, argv);
    /* Found out only at a failure, hours in, this would lose that failure. */
    if (options.save && access(options.save, W_OK | X_OK))
        err(2, "cannot save in %s", options.save);
    char cache[PATH_MAX];
    const char *temporary = getenv("TMPDIR");
    snprintf(cache, sizeof cache, "%s/weft-kernels-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(cache))
        err(2, "cannot make %s", cache);
    setenv("XDG_CACHE_HOME", cache, 1);
    unsetenv("WEFT_CACHE_DIR");
    setenv("OCL_ICD_VENDORS", options.icd ? options.icd : BUILT_ICD, 1);

    int status = options.replay ? replay() : run_campaign();
    nftw(cache, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return status;
}
