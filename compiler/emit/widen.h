/* Writes the code that runs a function for a whole tile of work-items. */
#ifndef WEFT_COMPILER_EMIT_WIDEN_H
#define WEFT_COMPILER_EMIT_WIDEN_H

#include "compiler/analysis/shape.h"
#include "compiler/ir/lanes.h"
#include "compiler/stages.h"

enum { WEFT_MOST_ROWS = 8 };

/* A value in one row of the tile. Its shape says which of these it has. */
struct weft_row_value {
    LLVMValueRef scalar; /* a uniform value; or lane 0 of a strided one, as an i64 or a pointer */
    LLVMValueRef wide;   /* if the shape is neither uniform nor affine */
};

struct weft_widener {
    struct weft_job *job;
    const struct weft_builder *b;
    unsigned width, rows;
    /* There are several rows only where no branch diverges, so rows have no masks. */
    const struct weft_shapes *along, *across;
    LLVMBasicBlockRef give_up; /* where a failed guess goes */
    bool reports;              /* its slow fallbacks are worth a line in the report */

    struct weft_map values; /* -> struct weft_row_value for each row, or one for all */
    LLVMValueRef mask;      /* of the current block; never empty */
    unsigned row;
};

/* Builds at the builder's position and leaves it at the end. The function's parameters must have
 * been defined. Returns its wide result, if it has one. */
LLVMValueRef weft_widen(struct weft_widener *w, LLVMValueRef mask);

/* values.c: the forms of an original value in the current row. */
unsigned weft_rows_of(const struct weft_widener *w, LLVMValueRef value);
struct weft_row_value *weft_row_value(struct weft_widener *w, LLVMValueRef value);
LLVMValueRef weft_scalar(struct weft_widener *w, LLVMValueRef value);
/* Lane 0 of a uniform or strided value, as an i64 or a pointer. */
LLVMValueRef weft_base(struct weft_widener *w, LLVMValueRef value);
LLVMValueRef weft_wide(struct weft_widener *w, LLVMValueRef value);
/* Builds a copy of an instruction with other operands. */
LLVMValueRef weft_copy(struct weft_widener *w, LLVMValueRef instruction, LLVMValueRef *operands);
/* Adds a line about an instruction to the job's report. */
void weft_report(struct weft_widener *w, LLVMValueRef instruction, const char *what);
void weft_report_line(struct weft_text *report, LLVMValueRef instruction, const char *what,
                      const char *suffix);

/* instruction.c */
void weft_widen_instruction(struct weft_widener *w, LLVMValueRef instruction);

/* The rest return the wide result, or null if there is none. */
LLVMValueRef weft_widen_varying(struct weft_widener *w, LLVMValueRef value);

/* checks.c: tests a guess, and returns the scalar form that it allows. */
LLVMValueRef weft_check_guess(struct weft_widener *w, LLVMValueRef value);
void weft_give_up_unless(struct weft_widener *w, LLVMValueRef condition);

/* access.c: plain loads and stores. */
LLVMValueRef weft_widen_access(struct weft_widener *w, LLVMValueRef access);
/* atomic.c */
LLVMValueRef weft_widen_atomic(struct weft_widener *w, LLVMValueRef atomic);
/* call.c */
LLVMValueRef weft_widen_call(struct weft_widener *w, LLVMValueRef call);
bool weft_can_widen_callee(LLVMValueRef function);
/* sub_group.c: this one returns a scalar if the call is uniform. */
bool weft_is_sub_group_call(LLVMValueRef value);
LLVMValueRef weft_widen_sub_group_call(struct weft_widener *w, LLVMValueRef call);
/* repeat.c: does an instruction for each active lane in turn. It works for any. */
LLVMValueRef weft_repeat_per_lane(struct weft_widener *w, LLVMValueRef instruction);

/* address.c: where each lane's pointer points. */
struct weft_addresses {
    LLVMValueRef base;    /* null if `offsets` are whole pointers */
    LLVMValueRef offsets; /* a vector of i32; null if lane i is at base + i * stride */
    int64_t stride;
};
struct weft_addresses weft_addresses_of(struct weft_widener *w, LLVMValueRef pointer);
LLVMValueRef weft_lane_address(struct weft_widener *w, struct weft_addresses addresses,
                               LLVMValueRef lane);
/* A vector of pointers. */
LLVMValueRef weft_all_addresses(struct weft_widener *w, struct weft_addresses addresses);

#endif
