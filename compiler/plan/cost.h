/* Rough costs of a region, in simple instructions for each work-item. */
#ifndef WEFT_COMPILER_PLAN_COST_H
#define WEFT_COMPILER_PLAN_COST_H

#include "compiler/analysis/shape.h"
#include "compiler/target/machine.h"

struct weft_cost {
    double scalar, wide;
    size_t instructions;
    const struct weft_loop *busiest; /* the loop, or the function, with most work of its own */
    unsigned lane_bytes;             /* the usual size of a value that varies */
    bool guesses;
};
struct weft_cost weft_estimate_cost(const struct weft_machine *machine,
                                    const struct weft_shapes *along, unsigned width);

/* The most bytes that a work-item holds in vector registers at once, in a loop's own blocks. */
unsigned weft_register_pressure(const struct weft_machine *machine,
                                const struct weft_shapes *shapes, const struct weft_loop *loop);

/* How many vectors of that width keep the units busy during the longest chain in a loop's body. */
double weft_vectors_to_hide_latency(const struct weft_machine *machine,
                                    const struct weft_shapes *shapes, const struct weft_loop *loop,
                                    unsigned width);

/* Whether the code does little but read many distant parts of its buffers. */
bool weft_only_reads_streams(const struct weft_shapes *shapes);

/* The slow form that an instruction would take in a vector, as the report names it; or null. */
const char *weft_obstacle(const struct weft_shapes *along, LLVMValueRef value);

#endif
