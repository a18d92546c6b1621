/* Writes a kernel's tree as OpenCL C. */
#ifndef WEFT_TESTS_GENERATOR_PRINT_H
#define WEFT_TESTS_GENERATOR_PRINT_H

#include "tests/generator/tree.h"

#include <stdio.h>

/* What the kernel reaches. The rest is left out of its text and of its launch. */
struct usage {
    bool objects[MAX_OBJECTS], functions[MAX_FUNCTIONS];
    unsigned skipped_elements[MAX_OBJECTS]; /* by which the kernel first advances each buffer */
};

void find_usage(const struct kernel *kernel, struct usage *usage);
void print_kernel(FILE *out, const struct kernel *kernel, const struct usage *usage);

#endif
