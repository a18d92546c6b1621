/* Times OpenCL drivers side by side, and checks their results. */
#include "bench/fail.h"
#include "bench/measure.h"
#include "bench/system.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DRIVERS = 16 };

static const char usage[] =
    "usage: weft-bench [OPTION]... [CASE]...\n"
    "Times each case, or all, on the Weft of this build and on every installed driver.\n"
    "  --icd PATH   time this driver too: a library; on Linux, also an .icd file or a folder of "
    "them\n"
    "  --alone      leave out the installed drivers\n"
    "  --seconds S  how long to repeat each case on each driver (default 0.5)\n"
    "  --cold       show the time to build and run once, with an empty cache\n"
    "  --list       print the names of the cases\n"
    "A figure is the fastest run, in milliseconds. The ratio is the best other driver's time over\n"
    "Weft's. The exit status is 1 if Weft fails a case.\n";

struct bench {
    const char *drivers[MAX_DRIVERS]; /* Weft is the first */
    unsigned driver_count;
    bool chosen[CASE_COUNT], cold;
    double seconds;
    struct measurement results[CASE_COUNT][MAX_DRIVERS];
};

static void add_driver(struct bench *bench, const char *icd)
{
    if (bench->driver_count == MAX_DRIVERS)
        FAIL("too many drivers");
    bench->drivers[bench->driver_count++] = icd;
}

static void add_installed_driver(void *bench, const char *icd)
{
    struct measurement found = measure(icd, NO_CASE, 0);
    if (found.fault[0])
        printf("Leaving out %s: %s\n", icd, found.fault);
    else if (strcmp(found.platform, "Weft") != 0)
        add_driver(bench, icd);
}

static void choose_cases(struct bench *bench, char **names)
{
    for (size_t i = 0; i < CASE_COUNT; i++)
        bench->chosen[i] = !names[0];
    for (; *names; names++) {
        size_t i = 0;
        while (i < CASE_COUNT && strcmp(case_names[i], *names) != 0)
            i++;
        if (i == CASE_COUNT)
            FAIL("there is no case %s; --list names them", *names);
        bench->chosen[i] = true;
    }
}

static void parse_options(struct bench *bench, int argc, char **argv)
{
    static const struct option known[] = {
        {"icd", 1, NULL, 'i'},
        {"alone", 0, NULL, 'a'},
        {"seconds", 1, NULL, 's'},
        {"cold", 0, NULL, 'c'},
        {"list", 0, NULL, 'l'},
        {"help", 0, NULL, 'h'},
        {0},
    };
    bool alone = false;
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (letter) {
        case 'i': add_driver(bench, optarg); break;
        case 'a': alone = true; break;
        case 's': bench->seconds = fmax(0, strtod(optarg, NULL)); break;
        case 'c': bench->cold = true; break;
        case 'l':
            for (size_t i = 0; i < CASE_COUNT; i++)
                puts(case_names[i]);
            exit(0);
        default: fputs(usage, stdout); exit(letter == 'h' ? 0 : 2);
        }
    }
    choose_cases(bench, argv + optind);
    if (!alone)
        list_installed_drivers(add_installed_driver, bench);
}

static void print_heading(const struct bench *bench)
{
    struct measurement found[MAX_DRIVERS];
    for (unsigned i = 0; i < bench->driver_count; i++) {
        found[i] = measure(bench->drivers[i], NO_CASE, 0);
        if (found[i].fault[0])
            FAIL("%s has no device: %s", bench->drivers[i], found[i].fault);
        printf("%s: %s\n", found[i].platform, found[i].device);
    }
    printf("\n%-18s", bench->cold ? "cold, ms" : "best run, ms");
    for (unsigned i = 0; i < bench->driver_count; i++)
        printf(" %12.*s", smaller(12, (int)strcspn(found[i].platform, " ")), found[i].platform);
    puts(bench->driver_count > 1 ? "   ratio" : "");
}

/* Prints its row. Returns its ratio, or 0 if it has none. */
static double run_case(struct bench *bench, size_t index)
{
    /* Forked children then need not each do it. */
    work_of_case(index);
    printf("%-18s", case_names[index]);
    double own = NAN, best_other = NAN;
    for (unsigned i = 0; i < bench->driver_count; i++) {
        struct measurement *result = &bench->results[index][i];
        *result = measure(bench->drivers[i], index, bench->cold ? 0 : bench->seconds);
        if (result->fault[0]) {
            printf(" %12s", "failed");
            continue;
        }
        double time = bench->cold ? result->cold : result->best;
        printf(" %12.2f", time * 1e3);
        if (i == 0)
            own = time;
        else
            best_other = fmin(best_other, time);
    }
    double ratio = best_other / own;
    printf(isnan(ratio) ? "\n" : " %7.2f\n", ratio);
    return isnan(ratio) ? 0 : ratio;
}

static bool explain_failures(const struct bench *bench)
{
    bool weft_failed = false;
    for (size_t index = 0; index < CASE_COUNT; index++)
        for (unsigned i = 0; i < bench->driver_count; i++) {
            const struct measurement *result = &bench->results[index][i];
            if (!result->fault[0])
                continue;
            printf("%s on %s: %s\n", case_names[index], result->platform, result->fault);
            weft_failed |= i == 0;
        }
    return weft_failed;
}

int main(int argc, char **argv)
{
    static struct bench bench = {.drivers = {BUILT_ICD}, .driver_count = 1, .seconds = 0.5};
    serve_parent();
    parse_options(&bench, argc, argv);
    print_heading(&bench);
    double sum_of_logs = 0;
    unsigned ratios = 0;
    for (size_t index = 0; index < CASE_COUNT; index++) {
        double ratio = bench.chosen[index] ? run_case(&bench, index) : 0;
        if (ratio > 0) {
            sum_of_logs += log(ratio);
            ratios++;
        }
    }
    if (ratios)
        printf("\nGeometric mean of %u ratios: %.2f\n", ratios, exp(sum_of_logs / ratios));
    return explain_failures(&bench);
}
