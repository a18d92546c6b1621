/* The SPIR-V reader's state, and what its files offer each other.
 *
 * scan.c passes over the module once, and notes where each ID is defined. Then only what the entry
 * points and exports reach is translated: a type, constant or variable when it is first used, and a
 * function or block from a work list. Each instruction has a rule, which says what its operands
 * must be, so LLVM never sees a value of the wrong type. A fault leaves through spv_fail; all
 * memory is the job's, so there is nothing to undo. */
#ifndef WEFT_COMPILER_SPIRV_READER_H
#define WEFT_COMPILER_SPIRV_READER_H

#include "compiler/program/build.h"
#include "compiler/program/values.h"
#include "compiler/spirv/grammar.h"
#include "compiler/support/memory.h"

#include <setjmp.h>

enum { SPV_MAX_OPERANDS = 12, SPV_MAX_LANES = 128, SPV_OPCODE_END = 6500 };

struct spv_decorations {
    bool has_spec_id, has_built_in, has_rounding;
    bool is_packed, is_constant, is_volatile, is_restricted, saturates;
    bool no_signed_wrap, no_unsigned_wrap, may_contract;
    uint8_t parameter_attributes; /* a bit for each SpvFunctionParameterAttribute */
    uint32_t spec_id, built_in, rounding, alignment, alignment_id, linkage;
    const char *linkage_name, *host_name;
};

struct spv_id {
    uint32_t number;
    uint32_t opcode, position; /* of the instruction that defines it; position 0 if none does */
    uint32_t continued_words;  /* those that later instructions add to that one */
    const char *name;
    struct spv_decorations decorations;
    struct spv_id *function; /* the one that holds it, or null */

    /* What it has been translated to. */
    struct spv_id *type; /* of a value */
    union {
        LLVMTypeRef llvm_type;
        LLVMValueRef value;
        LLVMBasicBlockRef block;
    };
    /* A module's constant that LLVM cannot fold is computed anew in each function. */
    LLVMBasicBlockRef computed_in;
    bool is_resolving, may_be_unaligned;
    uint32_t depth, weight; /* of the tree that it would be if it shared no parts */

    struct weft_list predecessors; /* of a block: one for each edge */
    LLVMValueRef incoming;         /* what a block gives to the phi that is being filled */
    struct weft_list modes;        /* of an entry point: its execution modes */
    struct spv_id *description;    /* of a function: its DebugFunction */
    LLVMMetadataRef metadata;
};

struct spv_instruction {
    uint32_t opcode, position, next;
    struct spv_id *type, *result;
    const uint32_t *operands; /* those after the type and result */
    uint32_t count;

    /* Set before a rule's function is called. */
    const struct spv_rule *rule;
    LLVMTypeRef result_type;
    LLVMValueRef values[SPV_MAX_OPERANDS]; /* the operands that the rule's form lists */
};

struct spv_reader;
typedef LLVMValueRef spv_translation(struct spv_reader *r, const struct spv_instruction *in);

/* A form has a letter for the result, and then one for each leading operand:
 *   i f b   integers, floats or booleans, in a scalar or a vector
 *   I F B   the same, with as many lanes as the result
 *   n t     one integer; one boolean
 *   p h     a pointer; a handle, such as an image or an event
 *   = ^     the type of the result; of the operand before
 *   * -     any value; nothing to check, as for a literal or no result */
struct spv_rule {
    uint32_t opcode;
    const char *form;
    spv_translation *translate;
    int detail;
    const char *name; /* of a built-in function, or part of one */
};

/* Each ends with a row of zeros. */
extern const struct spv_rule spv_arithmetic_rules[], spv_atomic_rules[], spv_composite_rules[],
    spv_constant_rules[], spv_conversion_rules[], spv_enqueue_rules[], spv_function_rules[],
    spv_group_rules[], spv_image_rules[], spv_memory_rules[];

struct spv_reader {
    struct weft_build *build;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTypeRef i1, i8, i32, i64, handle;
    jmp_buf escape;

    uint32_t *words, word_count;
    struct spv_id **ids;
    uint32_t bound;
    const struct spv_rule **rules;         /* by opcode */
    const struct spv_instruction *current; /* for messages */
    struct spv_id *resolving;
    unsigned nesting;

    struct weft_list entry_points; /* instructions */
    struct weft_list exports;      /* IDs */
    struct weft_map specialisations;
    struct weft_list pending;    /* functions and variables that are declared and not yet defined */
    struct weft_map definitions; /* the set of functions that have a body, or will */
    struct weft_map block_kernels;
    struct weft_list initialisers;

    /* The function being translated. Its first block holds its variables and computed constants. */
    struct spv_id *function, *block;
    LLVMBuilderRef builder; /* one of these: */
    LLVMBuilderRef body, prologue, wrapper;
    LLVMValueRef last_variable;
    struct weft_list blocks, phis;

    bool has_lines, is_optimised;
    struct spv_debug *debug;
};

/* reader.c */
__attribute__((noreturn, format(printf, 2, 3))) void spv_fail(struct spv_reader *r,
                                                              const char *format, ...);
__attribute__((format(printf, 1, 2))) char *spv_print(const char *format, ...);

/* scan.c */
void spv_scan(struct spv_reader *r);

/* ids.c: operands, by their index in `in`. */
struct spv_instruction spv_decode(struct spv_reader *r, uint32_t position);
struct spv_instruction spv_definition(struct spv_reader *r, const struct spv_id *id);
uint32_t spv_word(struct spv_reader *r, const struct spv_instruction *in, uint32_t index);
const char *spv_string(struct spv_reader *r, const struct spv_instruction *in, uint32_t index);
uint32_t spv_string_words(const char *string);
struct spv_id *spv_id_numbered(struct spv_reader *r, uint32_t number);
struct spv_id *spv_id(struct spv_reader *r, const struct spv_instruction *in, uint32_t index);
LLVMTypeRef spv_type(struct spv_reader *r, struct spv_id *id);
LLVMValueRef spv_value_of(struct spv_reader *r, struct spv_id *id);
LLVMValueRef spv_value(struct spv_reader *r, const struct spv_instruction *in, uint32_t index);
uint64_t spv_constant_of(struct spv_reader *r, struct spv_id *id);
uint64_t spv_constant(struct spv_reader *r, const struct spv_instruction *in, uint32_t index);

/* A number as the key of a weft_map. */
static inline const void *spv_key(uint64_t number)
{
    return (const void *)(uintptr_t)(number + 1);
}

static inline bool spv_is_extended(const struct spv_instruction *in)
{
    return in->opcode == SpvOpExtInst || in->opcode == SpvOpExtInstWithForwardRefsKHR;
}

/* instructions.c */
void spv_index_rules(struct spv_reader *r);
/* Checks the instruction against the form, and sets in->values. */
void spv_check_form(struct spv_reader *r, struct spv_instruction *in, const char *form);
/* An operand beyond the form, which must be what `letter` says. */
LLVMValueRef spv_operand(struct spv_reader *r, const struct spv_instruction *in, uint32_t index,
                         char letter);
LLVMValueRef spv_apply_rule(struct spv_reader *r, struct spv_instruction *in);
void spv_translate(struct spv_reader *r, struct spv_instruction *in);
spv_translation spv_ignore, spv_first_operand;

/* types.c */
LLVMTypeRef spv_translate_type(struct spv_reader *r, const struct spv_instruction *in);
/* A type that a variable or a value may have. */
LLVMTypeRef spv_sized_type(struct spv_reader *r, struct spv_id *id);
struct spv_id *spv_pointee(struct spv_reader *r, const struct spv_id *pointer_type);
uint64_t spv_size_of(const struct spv_reader *r, LLVMTypeRef type);
/* As OpenCL C spells a scalar or vector, such as "uint4". */
const char *spv_type_name(LLVMTypeRef type, bool is_signed);

static inline bool spv_is(LLVMTypeRef type, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(type) == kind;
}

static inline LLVMTypeRef spv_element(LLVMTypeRef type)
{
    return spv_is(type, LLVMVectorTypeKind) ? LLVMGetElementType(type) : type;
}

static inline unsigned spv_lanes(LLVMTypeRef type)
{
    return spv_is(type, LLVMVectorTypeKind) ? LLVMGetVectorSize(type) : 1;
}

static inline LLVMTypeRef spv_vector(LLVMTypeRef element, unsigned lanes)
{
    return lanes == 1 ? element : LLVMVectorType(element, lanes);
}

/* Of each lane; 0 for anything but numbers and booleans. */
unsigned spv_bits(LLVMTypeRef type);

static inline bool spv_is_real(LLVMTypeRef type)
{
    return spv_bits(type) && !spv_is(spv_element(type), LLVMIntegerTypeKind);
}

/* constants.c: the same number in every lane. */
LLVMValueRef spv_integer(LLVMTypeRef type, uint64_t number);

/* composites.c: these take a scalar for a vector of one lane. */
LLVMValueRef spv_lane(struct spv_reader *r, LLVMValueRef vector, unsigned lane);
LLVMValueRef spv_with_lane(struct spv_reader *r, LLVMValueRef vector, unsigned lane,
                           LLVMValueRef value);
/* Drops lanes, or adds zeros. */
LLVMValueRef spv_with_lanes(struct spv_reader *r, LLVMValueRef vector, unsigned lanes);

/* conversions.c */
LLVMValueRef spv_resize(struct spv_reader *r, LLVMValueRef integer, LLVMTypeRef type);
LLVMValueRef spv_is_not_zero(struct spv_reader *r, LLVMValueRef integer);
/* The same bits as another type of the same size. */
LLVMValueRef spv_reinterpret(struct spv_reader *r, LLVMValueRef value, LLVMTypeRef type);
/* The value, which must have this type but for its address space. */
LLVMValueRef spv_expect(struct spv_reader *r, LLVMValueRef value, LLVMTypeRef type);
LLVMValueRef spv_in_space(struct spv_reader *r, LLVMValueRef pointer,
                          enum weft_address_space space);
const char *spv_rounding_suffix(struct spv_reader *r, uint32_t mode);

/* memory.c */
LLVMValueRef spv_new_variable(struct spv_reader *r, LLVMTypeRef type);
/* 0 if the ID has none. */
unsigned spv_declared_alignment(struct spv_reader *r, const struct spv_id *id);

/* calls.c: calls to built-in functions, by their names in OpenCL C. */
struct spv_call {
    LLVMValueRef arguments[SPV_MAX_OPERANDS];
    unsigned count;
    const char *mangled; /* the parameters' types so far */
};
void spv_pass(struct spv_reader *r, struct spv_call *call, LLVMValueRef number, bool is_signed);
void spv_pass_as(struct spv_call *call, LLVMValueRef value, const char *type_name);
void spv_pass_pointer(struct spv_reader *r, struct spv_call *call, LLVMValueRef pointer,
                      LLVMTypeRef pointee, bool is_signed);
LLVMValueRef spv_call(struct spv_reader *r, LLVMTypeRef result, const char *name,
                      const struct spv_call *call);
/* For operands that are all signed or all unsigned. */
LLVMValueRef spv_call_with(struct spv_reader *r, LLVMTypeRef result, const char *name,
                           const LLVMValueRef *numbers, unsigned count, bool is_signed);
/* By the name in the IR. */
LLVMValueRef spv_declare_built_in(struct spv_reader *r, const char *symbol, LLVMTypeRef type);
LLVMValueRef spv_call_symbol(struct spv_reader *r, LLVMTypeRef result, const char *symbol,
                             const LLVMValueRef *arguments, unsigned count);
LLVMValueRef spv_call_intrinsic(struct spv_reader *r, const char *name, LLVMValueRef *arguments,
                                unsigned count);

/* symbols.c */
LLVMValueRef spv_add_function(struct spv_reader *r, const char *name, LLVMTypeRef type);
/* LLVM and Weft's later stages give such names meanings of their own. */
bool spv_is_reserved_name(const char *name);
/* Renames any internal symbol that has the name. False if an external one has it. */
bool spv_make_name_free(struct spv_reader *r, const char *name);
LLVMValueRef spv_declare_function(struct spv_reader *r, struct spv_id *id);
LLVMValueRef spv_declare_variable(struct spv_reader *r, const struct spv_instruction *in);
void spv_define_variable(struct spv_reader *r, struct spv_id *id);

static inline bool spv_has_attribute(const struct spv_id *parameter,
                                     SpvFunctionParameterAttribute attribute)
{
    return parameter->decorations.parameter_attributes >> attribute & 1;
}

/* The IDs of a function's parameters. */
struct weft_list spv_parameters(struct spv_reader *r, const struct spv_id *function);

/* functions.c */
void spv_begin_function(struct spv_reader *r, LLVMValueRef function);
void spv_define_function(struct spv_reader *r, struct spv_id *id);

/* kernels.c */
void spv_add_entry_point(struct spv_reader *r, const struct spv_instruction *in);
void spv_list_initialisers(struct spv_reader *r);
LLVMValueRef spv_block_kernel(struct spv_reader *r, struct spv_id *function);

/* work_items.c: what a built-in variable holds. */
LLVMValueRef spv_built_in_value(struct spv_reader *r, uint32_t built_in, LLVMTypeRef type);

/* groups.c: "work_group" or "sub_group", for an operand that is an execution scope. */
const char *spv_group_name(struct spv_reader *r, const struct spv_instruction *in, uint32_t index);

/* images.c */
/* Of an image or pipe type. */
SpvAccessQualifier spv_access_of(struct spv_reader *r, const struct spv_id *type);
/* As OpenCL C spells it, less "_t". */
const char *spv_image_name(struct spv_reader *r, const struct spv_id *type);

/* opencl_std.c: `in` has the instruction's own number for an opcode, and its own operands. */
LLVMValueRef spv_translate_opencl_std(struct spv_reader *r, struct spv_instruction *in);

/* debug.c */
void spv_note_debug_instruction(struct spv_reader *r, const struct spv_instruction *in);
void spv_begin_debug_info(struct spv_reader *r);
/* Also makes it the scope of what is built next. */
void spv_describe_function(struct spv_reader *r, struct spv_id *id);
/* Gives the location for the wrapper's instructions, or null. */
LLVMMetadataRef spv_describe_wrapper(struct spv_reader *r, LLVMValueRef wrapper,
                                     struct spv_id *body);
void spv_forget_location(struct spv_reader *r);
/* True if the instruction only describes the program. */
bool spv_follow_debug_instruction(struct spv_reader *r, const struct spv_instruction *in);
void spv_end_debug_info(struct spv_reader *r);

/* debug_variables.c: declares all of the function's variables in one place. */
void spv_place_debug_variables(struct spv_reader *r, LLVMValueRef before);

#endif
