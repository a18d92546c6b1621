/* Lane patterns: values that are one uniform term plus a constant for each lane.
 *
 * A tile starts at a multiple of its lanes. So in a tile of 8, `id % 4` is 0 1 2 3 0 1 2 3 and
 * `id / 4` is a uniform term plus 0 0 0 0 1 1 1 1, though neither has a stride. An address with a
 * pattern needs no gather. Everything here is modulo 2^32. */
#ifndef WEFT_COMPILER_ANALYSIS_PATTERN_H
#define WEFT_COMPILER_ANALYSIS_PATTERN_H

#include "compiler/analysis/shape.h"

struct weft_pattern {
    uint32_t possible; /* the bits that the uniform term may have */
    uint32_t offsets[];
};

/* Null if the value has none. It holds in inactive lanes too, if computed as weft_pattern_opcode
 * says. */
const struct weft_pattern *weft_pattern_of(const struct weft_shapes *along, LLVMValueRef value);
LLVMOpcode weft_pattern_opcode(LLVMValueRef instruction);

#endif
