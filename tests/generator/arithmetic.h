/* OpenCL C's arithmetic on one lane. A false result means that the language leaves it undefined,
 * and the lane then holds what docs/undefined.md says. */
#ifndef WEFT_TESTS_GENERATOR_ARITHMETIC_H
#define WEFT_TESTS_GENERATOR_ARITHMETIC_H

#include "tests/generator/tree.h"

/* `number` as a `scalar`, wrapped or rounded. */
union lane lane_from(enum scalar scalar, int64_t number);
union lane lane_load(enum scalar scalar, const uint8_t *bytes);
void lane_store(enum scalar scalar, uint8_t *bytes, union lane lane);

/* What a scan with ADD, MIN or MAX starts from. */
union lane lane_identity(enum operation operation, enum scalar scalar);

/* `type` is that of the operands. */
bool lane_operate(enum operation operation, struct type type, const union lane operands[3],
                  union lane *result);
bool lane_convert(enum scalar from, enum scalar to, bool saturate, union lane *lane);

#endif
