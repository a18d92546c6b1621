/* Makes random kernels that are free of races, and whose results OpenCL C or Weft defines. */
#ifndef WEFT_TESTS_GENERATOR_GENERATE_H
#define WEFT_TESTS_GENERATOR_GENERATE_H

#include "tests/generator/tree.h"

enum { DEFAULT_STATEMENTS = 9, MAX_STATEMENTS_ASKED = 60 };

/* What Weft promises and OpenCL does not. */
enum feature { WAITS = 1, LOCK_STEP = 2, UNDEFINED = 4, ALL_FEATURES = 7 };

/* One build of the generator always gives the same kernel for a seed, of about `statements`.
 * Returns how many attempts the interpreter turned down on the way. */
unsigned generate(struct kernel *kernel, uint64_t seed, unsigned statements, unsigned features);

#endif
