/* Short ways to walk IR and ask about it. */
#ifndef WEFT_COMPILER_IR_INSPECT_H
#define WEFT_COMPILER_IR_INSPECT_H

#include "compiler/support/memory.h"

#include <llvm-c/Core.h>
#include <stdint.h>

enum weft_address_space {
    WEFT_PRIVATE,
    WEFT_GLOBAL,
    WEFT_CONSTANT,
    WEFT_LOCAL,
    WEFT_GENERIC,
};

#define WEFT_EACH_FUNCTION(function, module)                             \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; \
         function = LLVMGetNextFunction(function))
#define WEFT_EACH_GLOBAL(variable, module)                             \
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable; \
         variable = LLVMGetNextGlobal(variable))
#define WEFT_EACH_BLOCK(block, function)                                    \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; \
         block = LLVMGetNextBasicBlock(block))
#define WEFT_EACH_INSTRUCTION(instruction, block)                                \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction; \
         instruction = LLVMGetNextInstruction(instruction))
#define WEFT_EACH_PHI(phi, block)                                                \
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi); \
         phi = LLVMGetNextInstruction(phi))
#define WEFT_EACH_USE(use, value) \
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))

/* Copies, so that the function or the uses can be changed meanwhile. */
struct weft_list weft_instructions(LLVMValueRef function);
struct weft_list weft_users(LLVMValueRef value);
/* Null unless the value has exactly one use. */
LLVMValueRef weft_only_user(LLVMValueRef value);

/* The opcode of an instruction; 0 for other values. */
LLVMOpcode weft_opcode(LLVMValueRef value);
unsigned weft_operand_count(LLVMValueRef instruction); /* of a call: its arguments */
LLVMValueRef weft_function_of(LLVMValueRef instruction);
unsigned weft_parameter_index(LLVMValueRef parameter);
bool weft_constant_integer(LLVMValueRef value, int64_t *result); /* sign-extended */
LLVMValueRef weft_first_after_phis(LLVMBasicBlockRef block);
LLVMValueRef weft_phi_value_from(LLVMValueRef phi, LLVMBasicBlockRef block);
/* A phi or a select. Its options are its operands from weft_first_option on. */
bool weft_is_choice(LLVMValueRef value);
unsigned weft_first_option(LLVMValueRef choice);

const char *weft_name(LLVMValueRef value);
bool weft_name_starts(LLVMValueRef value, const char *prefix);
/* The function that a value calls directly, or null. */
LLVMValueRef weft_callee(LLVMValueRef value);
/* Whether a value calls a function whose name starts so. */
bool weft_calls(LLVMValueRef value, const char *prefix);
/* Calls that only inform the optimiser. */
bool weft_is_hint(LLVMValueRef instruction);
bool weft_is_min_or_max(LLVMValueRef value);

/* The address and type of a load, store or atomic operation; null for other values. */
LLVMValueRef weft_address_of(LLVMValueRef access);
LLVMTypeRef weft_accessed_type(LLVMValueRef access);
/* The size of that type, with its padding. */
int64_t weft_accessed_size(LLVMValueRef access);
/* Neither atomic nor volatile. */
bool weft_is_plain_access(LLVMValueRef value);

bool weft_is_local_variable(LLVMValueRef value);

bool weft_is_pointer(LLVMTypeRef type);
bool weft_is_integer(LLVMTypeRef type);
bool weft_is_vector(LLVMTypeRef type);
/* Vectors, arrays and structs have parts; other types have none. */
unsigned weft_part_count(LLVMTypeRef type);
LLVMTypeRef weft_part_type(LLVMTypeRef type, unsigned part);
/* The element type of a vector, else the type itself. */
LLVMTypeRef weft_element_type(LLVMTypeRef type);
/* The first part of the first part, and so on. */
LLVMTypeRef weft_innermost_type(LLVMTypeRef type);

unsigned weft_attribute_kind(const char *name);
/* Of a function or a call; null if it has none. */
LLVMAttributeRef weft_attribute(LLVMValueRef value, LLVMAttributeIndex index, const char *name);
/* These two count arguments from 0. One with no stated alignment has 1. */
unsigned weft_argument_alignment(LLVMValueRef value, unsigned argument);
/* What a `byval` pointer leads to; else null. */
LLVMTypeRef weft_by_value_type(LLVMValueRef function, unsigned argument);
bool weft_has_attribute(LLVMValueRef function, const char *name);
void weft_add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                        uint64_t value);
/* From a function or a call. */
void weft_remove_attribute(LLVMValueRef value, LLVMAttributeIndex index, const char *name);

unsigned weft_metadata_kind(LLVMValueRef value, const char *name);
/* Gives an access the alias tag (lower/aliases.c) of the one that it stands for. */
void weft_copy_alias_tag(LLVMValueRef from, LLVMValueRef to);
/* LLVM's tag for a load of what never changes. */
#define WEFT_INVARIANT "invariant.load"
/* A tag is metadata that says nothing but its name. */
void weft_tag(LLVMValueRef instruction, const char *name);
bool weft_is_tagged(LLVMValueRef value, const char *name);
/* A note has a number as well. One that is absent reads as 0. */
void weft_set_note(LLVMValueRef instruction, const char *name, int64_t number);
int64_t weft_note(LLVMValueRef instruction, const char *name);

#endif
