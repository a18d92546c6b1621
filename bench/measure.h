/* Runs work on one driver, in a process of its own, so that drivers cannot disturb each other. */
#ifndef WEFT_BENCH_MEASURE_H
#define WEFT_BENCH_MEASURE_H

#include "bench/work.h"

struct measurement {
    char platform[64], device[128];
    char fault[256];   /* empty if the results were right */
    double cold, best; /* in seconds: the build with the first run, and the fastest run */
};

/* In place of a case's index: only names the device. */
#define NO_CASE SIZE_MAX

/* `icd` is whatever OCL_ICD_VENDORS takes, or on Windows OCL_ICD_FILENAMES. */
struct measurement measure(const char *icd, size_t index, double seconds);

#endif
