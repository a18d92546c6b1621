/* Writes the code that runs a function for a whole tile of work-items. */
#ifndef WEFT_COMPILER_EMIT_WIDEN_H
#define WEFT_COMPILER_EMIT_WIDEN_H

#include "compiler/ir/lanes.h"
#include "compiler/plan/access.h"

/* A value in one copy of the tile's lanes. Its shape says which of these it has. */
struct weft_value {
    LLVMValueRef scalar; /* a uniform value; or lane 0 of a strided one, as an i64 or a pointer */
    LLVMValueRef wide;   /* if the shape is neither uniform nor affine */
};

struct weft_widener {
    const struct weft_machine *machine;
    const struct weft_choices *choices;
    const struct weft_builder *b;
    unsigned width;     /* in lanes */
    unsigned copies[2]; /* of those, along the first two axes */
    /* There are several copies only where no branch diverges, so they have no masks. */
    const struct weft_shapes *along, *across[2];
    LLVMBasicBlockRef bail_out; /* where a failed speculation goes */

    struct weft_map values; /* -> struct weft_value for each copy that it differs in */
    LLVMValueRef mask;      /* of the current block; never empty */
    unsigned copy;          /* the current one, counted along the first axis first */
};

/* Builds at the builder's position and leaves it at the end. The function's parameters must have
 * been defined. Returns its wide result, if it has one. */
LLVMValueRef weft_widen(struct weft_widener *w, LLVMValueRef mask);

/* values.c */
/* Makes each copy current that has a `value` of its own, and then the first again. */
#define WEFT_EACH_COPY(w, value) for (bool more_ = true; more_; more_ = weft_next_copy(w, value))
bool weft_next_copy(struct weft_widener *w, LLVMValueRef value);
/* The earliest copy in which the value is the same as in the current one. */
unsigned weft_copy_with(const struct weft_widener *w, LLVMValueRef value);
/* The forms of an original value in the current copy. */
struct weft_value *weft_value_of(struct weft_widener *w, LLVMValueRef value);
LLVMValueRef weft_scalar(struct weft_widener *w, LLVMValueRef value);
/* Lane 0 of a uniform or strided value, as an i64 or a pointer. */
LLVMValueRef weft_base(struct weft_widener *w, LLVMValueRef value);
LLVMValueRef weft_wide(struct weft_widener *w, LLVMValueRef value);
/* Builds a clone of an instruction with other operands. */
LLVMValueRef weft_clone(struct weft_widener *w, LLVMValueRef instruction, LLVMValueRef *operands);

/* instruction.c */
void weft_widen_instruction(struct weft_widener *w, LLVMValueRef instruction);

/* The rest return the wide result, or null if there is none. */
LLVMValueRef weft_widen_varying(struct weft_widener *w, LLVMValueRef value);

/* speculate.c: tests that a value has its shape, and returns the scalar form that this allows. */
LLVMValueRef weft_test_speculation(struct weft_widener *w, LLVMValueRef value);
void weft_bail_out_unless(struct weft_widener *w, LLVMValueRef condition);

/* access.c: plain loads and stores. */
LLVMValueRef weft_widen_access(struct weft_widener *w, LLVMValueRef access);
/* atomic.c */
LLVMValueRef weft_widen_atomic(struct weft_widener *w, LLVMValueRef atomic);
/* call.c */
LLVMValueRef weft_widen_call(struct weft_widener *w, LLVMValueRef call);
/* sub_group.c: this one returns a scalar if the call is uniform. */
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
/* For a pointer whose lanes have those offsets from the first. */
struct weft_addresses weft_patterned_addresses(struct weft_widener *w, LLVMValueRef pointer,
                                               const int32_t *offsets);
/* Tests whether a pointer's active lanes have the stride that is likely, and describes them so. */
LLVMValueRef weft_test_stride(struct weft_widener *w, LLVMValueRef pointer,
                              struct weft_addresses *addresses);
LLVMValueRef weft_lane_address(struct weft_widener *w, struct weft_addresses addresses,
                               LLVMValueRef lane);
/* A vector of pointers. */
LLVMValueRef weft_all_addresses(struct weft_widener *w, struct weft_addresses addresses);

#endif
