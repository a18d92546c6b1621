/* A builder with the types and small idioms that every stage needs. */
#ifndef WEFT_COMPILER_IR_BUILD_H
#define WEFT_COMPILER_IR_BUILD_H

#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

struct weft_builder {
    LLVMBuilderRef ir;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    LLVMTypeRef i1, i8, i32, i64, pointer;
};

void weft_builder_open(struct weft_builder *b, LLVMModuleRef module);
void weft_builder_close(struct weft_builder *b);

/* Takes the instruction's source location too. */
void weft_build_before(const struct weft_builder *b, LLVMValueRef instruction);
/* Behind its phis. */
void weft_build_at_start(const struct weft_builder *b, LLVMBasicBlockRef block);
/* Behind any further phis. */
void weft_build_after(const struct weft_builder *b, LLVMValueRef instruction);
void weft_build_at_entry(const struct weft_builder *b, LLVMValueRef function);
void weft_build_in(const struct weft_builder *b, LLVMBasicBlockRef block);
/* Gives what is built next the instruction's source location. */
void weft_build_for(const struct weft_builder *b, LLVMValueRef instruction);
LLVMValueRef weft_current_function(const struct weft_builder *b);
LLVMBasicBlockRef weft_new_block(const struct weft_builder *b, const char *name);
/* An alloca in the current function's entry block. */
LLVMValueRef weft_new_variable(const struct weft_builder *b, LLVMTypeRef type);
/* External and weak, as lower/aliases.c leaves the kernel's own. */
LLVMValueRef weft_new_local_variable(const struct weft_builder *b, uint64_t bytes);
LLVMValueRef weft_read(const struct weft_builder *b, LLVMValueRef variable);

/* Of an integer or integer-vector type. */
LLVMValueRef weft_integer(LLVMTypeRef type, int64_t value);
LLVMTypeRef weft_integer_type(const struct weft_builder *b, unsigned bits);
uint64_t weft_size_of(const struct weft_builder *b, LLVMTypeRef type);

LLVMValueRef weft_binary(const struct weft_builder *b, LLVMOpcode opcode, LLVMValueRef left,
                         LLVMValueRef right);
LLVMValueRef weft_binary_constant(const struct weft_builder *b, LLVMOpcode opcode,
                                  LLVMValueRef left, int64_t right);
LLVMValueRef weft_compare(const struct weft_builder *b, LLVMIntPredicate predicate,
                          LLVMValueRef left, LLVMValueRef right);
LLVMValueRef weft_compare_constant(const struct weft_builder *b, LLVMIntPredicate predicate,
                                   LLVMValueRef left, int64_t right);
LLVMValueRef weft_select(const struct weft_builder *b, LLVMValueRef condition, LLVMValueRef yes,
                         LLVMValueRef no);
LLVMValueRef weft_resize(const struct weft_builder *b, LLVMValueRef value, LLVMTypeRef type,
                         bool is_signed);
/* Adds bytes to a pointer, or vectors of either. */
LLVMValueRef weft_advance(const struct weft_builder *b, LLVMValueRef pointer, LLVMValueRef bytes);
LLVMValueRef weft_advance_by(const struct weft_builder *b, LLVMValueRef pointer, int64_t bytes);
LLVMValueRef weft_load(const struct weft_builder *b, LLVMTypeRef type, LLVMValueRef address,
                       unsigned alignment);
LLVMValueRef weft_store(const struct weft_builder *b, LLVMValueRef value, LLVMValueRef address,
                        unsigned alignment);

/* Parts of vectors, arrays and structs alike. */
LLVMValueRef weft_part(const struct weft_builder *b, LLVMValueRef whole, unsigned part);
LLVMValueRef weft_with_part(const struct weft_builder *b, LLVMValueRef whole, unsigned part,
                            LLVMValueRef value);
uint64_t weft_part_offset(const struct weft_builder *b, LLVMTypeRef type, unsigned part);

LLVMValueRef weft_call(const struct weft_builder *b, LLVMValueRef function, LLVMValueRef *arguments,
                       unsigned count);
/* `overloads` ends with a null. */
LLVMValueRef weft_call_intrinsic(const struct weft_builder *b, const char *name,
                                 LLVMTypeRef *overloads, LLVMValueRef *arguments, unsigned count);
/* An intrinsic that is overloaded on its one operand's type. */
LLVMValueRef weft_unary_intrinsic(const struct weft_builder *b, const char *name,
                                  LLVMValueRef operand);
/* Likewise for two operands. */
LLVMValueRef weft_binary_intrinsic(const struct weft_builder *b, const char *name,
                                   LLVMValueRef left, LLVMValueRef right);

/* Goes on in a new block if the condition holds. Returns the block to join again at. */
LLVMBasicBlockRef weft_begin_if(const struct weft_builder *b, LLVMValueRef condition);
void weft_end_if(const struct weft_builder *b, LLVMBasicBlockRef after);

/* Replaces every use and erases the instruction. */
void weft_replace(LLVMValueRef instruction, LLVMValueRef value);
/* Erases a function's calls of those whose names start so. Their results must have no use. */
void weft_erase_calls(LLVMValueRef function, const char *prefix);

/* A loop that runs at least once. */
struct weft_counted_loop {
    LLVMValueRef index;
    LLVMBasicBlockRef header;
};
struct weft_counted_loop weft_begin_loop(const struct weft_builder *b, LLVMValueRef first,
                                         const char *name);
/* Repeats while index + step is under `limit`, and returns the closing branch. */
LLVMValueRef weft_end_loop(const struct weft_builder *b, struct weft_counted_loop loop,
                           int64_t step, LLVMValueRef limit);
/* Gives the loop that `branch` closes a property such as "llvm.loop.unroll.full". */
void weft_set_loop_property(LLVMValueRef branch, const char *name);
void weft_forbid_unrolling(LLVMValueRef branch);
void weft_set_unroll_count(LLVMValueRef branch, unsigned count);
/* Has a conditional branch's second target laid out and given registers as a rare one. */
void weft_expect_taken(const struct weft_builder *b, LLVMValueRef branch);
/* Likewise its first. */
void weft_expect_not_taken(const struct weft_builder *b, LLVMValueRef branch);

#endif
