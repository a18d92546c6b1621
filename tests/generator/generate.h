/* Makes random kernels that are free of races and of undefined behaviour. */
#ifndef WEFT_TESTS_GENERATOR_GENERATE_H
#define WEFT_TESTS_GENERATOR_GENERATE_H

#include "tests/generator/tree.h"

enum { DEFAULT_STATEMENTS = 9, MAX_STATEMENTS_ASKED = 60 };

/* One build of the generator always gives the same kernel for a seed, of about `statements`.
 * Returns how many attempts the interpreter turned down on the way. */
unsigned generate(struct kernel *kernel, uint64_t seed, unsigned statements);

#endif
