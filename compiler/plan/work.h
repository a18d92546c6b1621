/* What one instruction asks of a core, in a tile. */
#ifndef WEFT_COMPILER_PLAN_WORK_H
#define WEFT_COMPILER_PLAN_WORK_H

#include "compiler/analysis/shape.h"
#include "compiler/plan/plan.h"
#include "compiler/target/machine.h"

struct weft_work {
    float uses[WEFT_UNITS];
    float stall;   /* cycles that overlap with nothing */
    float latency; /* in cycles */
    float size;    /* in machine instructions */
    bool gathers;  /* so other values of WEFT_GATHERS are worth pricing */
};

/* The tile that the instruction is in. */
struct weft_lanes {
    const struct weft_machine *machine;
    const struct weft_shapes *along;
    const struct weft_choices *choices;
    bool masked;
    /* For the price alone; see frequency.h. */
    const struct weft_shapes *variation; /* may be null */
    double density;
};

struct weft_work weft_work_of(const struct weft_lanes *tile, LLVMValueRef instruction);

void weft_add_operations(struct weft_work *work, enum weft_unit unit, double count);
/* Leaves the latency and the size alone. */
void weft_add_work(struct weft_work *sum, const struct weft_work *work, double times);
/* How long the work takes if it waits for no result. */
double weft_throughput_cycles(const struct weft_family *family, const struct weft_work *work);
/* The operations that it takes to do something once to so many bytes. */
double weft_vector_operations(const struct weft_machine *machine, double bytes);
unsigned weft_bytes_of(const struct weft_machine *machine, LLVMTypeRef type);

#endif
