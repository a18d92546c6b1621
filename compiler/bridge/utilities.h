/* LLVM's utilities that LLVM-C lacks. */
#ifndef WEFT_COMPILER_BRIDGE_UTILITIES_H
#define WEFT_COMPILER_BRIDGE_UTILITIES_H

#include <llvm-c/TargetMachine.h>
#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Analyses */

struct weft_llvm_block {
    LLVMBasicBlockRef block, dominator;
    LLVMBasicBlockRef loop, outer_loop; /* headers of the innermost loop and its parent, or null */
    unsigned trips;                     /* of a header's loop, if asked for and constant; else 0 */
    unsigned most_trips;                /* likewise, if they are bounded */
};
/* Lists the reachable blocks in reverse post-order and returns their number. */
size_t weft_llvm_describe_blocks(LLVMValueRef function, bool count_trips,
                                 struct weft_llvm_block *blocks);

enum { WEFT_MAX_OFFSET_TERMS = 16 };
struct weft_llvm_offset {
    int64_t constant;
    unsigned count;
    LLVMValueRef indices[WEFT_MAX_OFFSET_TERMS]; /* each to be sign-extended and scaled */
    int64_t scales[WEFT_MAX_OFFSET_TERMS];
};
/* The bytes that a getelementptr adds. False if they have no such form. */
bool weft_llvm_gep_offset(LLVMValueRef gep, struct weft_llvm_offset *offset);

bool weft_llvm_is_speculatable(LLVMValueRef instruction);
bool weft_llvm_is_non_negative(LLVMValueRef instruction, unsigned operand);
/* An upper bound on an integer of up to 64 bits, taken as unsigned. */
uint64_t weft_llvm_greatest_value(LLVMModuleRef module, LLVMValueRef value);
/* Of an `or`: whether it is as good as an addition. */
bool weft_llvm_is_disjoint(LLVMValueRef instruction);
/* The successor that a branch is all but never expected to take, or -1. */
int weft_llvm_rare_successor(LLVMValueRef branch);
bool weft_llvm_may_write(LLVMValueRef instruction);
bool weft_llvm_may_read(LLVMValueRef instruction);
bool weft_llvm_is_signed_exact_trunc(LLVMValueRef instruction);

bool weft_llvm_intrinsic_widens(unsigned intrinsic);
bool weft_llvm_intrinsic_keeps_scalar(unsigned intrinsic, unsigned argument);
/* Argument -1 is the result. */
bool weft_llvm_intrinsic_is_overloaded_at(unsigned intrinsic, int argument);

/* Sets one of LLVM's boolean command-line options, for the whole process. */
void weft_llvm_set_switch(const char *name, bool on);

/* Rewrites */

/* LLVMSetFastMathFlags can only add to them. */
void weft_llvm_drop_finite_flags(LLVMValueRef instruction);
/* Moves `instruction` and what follows it to a new block, which it returns. */
LLVMBasicBlockRef weft_llvm_split_block(LLVMValueRef instruction);
/* Puts a new block on an edge, and returns it. */
LLVMBasicBlockRef weft_llvm_split_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef to);
void weft_llvm_move_before(LLVMValueRef instruction, LLVMValueRef position);
/* Moves the blocks and the debug description of one function to another. */
void weft_llvm_move_body(LLVMValueRef from, LLVMValueRef to);
LLVMValueRef weft_llvm_clone_function(LLVMValueRef function);
/* Replaces an atomicrmw or cmpxchg with a plain load and store. */
void weft_llvm_lower_atomic(LLVMValueRef instruction);
/* Deletes an unused instruction without side effects, and then such operands. */
void weft_llvm_delete_if_dead(LLVMValueRef value);
void weft_llvm_drop_debug_records(LLVMValueRef instruction);

/* Copies blocks between functions, replacing values as it is told. */
typedef struct weft_llvm_cloner *weft_cloner;
weft_cloner weft_llvm_cloner_create(void);
void weft_llvm_cloner_replace(weft_cloner cloner, LLVMValueRef from, LLVMValueRef to);
/* Phis lose their entries for blocks that are not copied. */
void weft_llvm_cloner_copy(weft_cloner cloner, LLVMBasicBlockRef const *blocks, size_t count,
                           LLVMValueRef function);
/* The copy or replacement, or null. */
LLVMValueRef weft_llvm_cloner_find(weft_cloner cloner, LLVMValueRef original);
LLVMBasicBlockRef weft_llvm_cloner_find_block(weft_cloner cloner, LLVMBasicBlockRef original);
void weft_llvm_cloner_destroy(weft_cloner cloner);

#ifdef __cplusplus
}
#endif
#endif
