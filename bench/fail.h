#ifndef WEFT_BENCH_FAIL_H
#define WEFT_BENCH_FAIL_H

#include <stdio.h>
#include <stdlib.h>

/* Ends the benchmark with a message, as printf makes it. */
#define FAIL(format, ...) (fprintf(stderr, "weft-bench: " format "\n", ##__VA_ARGS__), exit(2))

#endif
