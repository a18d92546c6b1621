/* Runs a kernel's tree on the host. It is also the judge of whether a tree is a fair test, which
 * lets the generator be bold and the shrinker blind. */
#ifndef WEFT_TESTS_GENERATOR_INTERPRET_H
#define WEFT_TESTS_GENERATOR_INTERPRET_H

#include "tests/generator/memory.h"

enum { MAX_GROUP_ITEMS = 256 };

/* Leaves the results in an opened `memory`. Returns null, or why the result is not defined. */
const char *interpret(struct kernel *kernel, struct memory *memory);

#endif
