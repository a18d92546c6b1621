/* As much of SPIR-V as both the library and the compiler read. All is safe on any bytes, at any
 * alignment. */
#ifndef WEFT_ABI_SPIRV_H
#define WEFT_ABI_SPIRV_H

#include "abi/record.h"

#include <stdbool.h>

enum { WEFT_SPIRV_HEADER_WORDS = 5, WEFT_SPIRV_VERSION_WORD = 1, WEFT_SPIRV_BOUND_WORD = 3 };

/* From the SPIR-V specification. */
enum weft_spirv_opcode {
    WEFT_OP_UNDEF = 1,
    WEFT_OP_STRING = 7,
    WEFT_OP_EXTENSION = 10,
    WEFT_OP_EXT_INST_IMPORT = 11,
    WEFT_OP_EXT_INST = 12,
    WEFT_OP_MEMORY_MODEL = 14,
    WEFT_OP_EXECUTION_MODE = 16,
    WEFT_OP_CAPABILITY = 17,
    WEFT_OP_TYPE_VOID = 19,
    WEFT_OP_TYPE_BOOL = 20,
    WEFT_OP_TYPE_INT = 21,
    WEFT_OP_TYPE_FLOAT = 22,
    WEFT_OP_TYPE_VECTOR = 23,
    WEFT_OP_TYPE_POINTER = 32,
    WEFT_OP_TYPE_FUNCTION = 33,
    WEFT_OP_TYPE_PIPE = 38,
    WEFT_OP_TYPE_FORWARD_POINTER = 39,
    WEFT_OP_CONSTANT_FALSE = 42,
    WEFT_OP_CONSTANT = 43,
    WEFT_OP_CONSTANT_NULL = 46,
    WEFT_OP_SPEC_CONSTANT_TRUE = 48,
    WEFT_OP_SPEC_CONSTANT_FALSE = 49,
    WEFT_OP_SPEC_CONSTANT = 50,
    WEFT_OP_FUNCTION = 54,
    WEFT_OP_FUNCTION_PARAMETER = 55,
    WEFT_OP_FUNCTION_END = 56,
    WEFT_OP_FUNCTION_CALL = 57,
    WEFT_OP_VARIABLE = 59,
    WEFT_OP_LOAD = 61,
    WEFT_OP_STORE = 62,
    WEFT_OP_COPY_MEMORY = 63,
    WEFT_OP_COPY_MEMORY_SIZED = 64,
    WEFT_OP_DECORATE = 71,
    WEFT_OP_VECTOR_SHUFFLE = 79,
    WEFT_OP_COMPOSITE_CONSTRUCT = 80,
    WEFT_OP_COMPOSITE_EXTRACT = 81,
    WEFT_OP_COMPOSITE_INSERT = 82,
    WEFT_OP_COPY_OBJECT = 83,
    WEFT_OP_I_ADD_CARRY = 149,
    WEFT_OP_I_SUB_BORROW = 150,
    WEFT_OP_U_MUL_EXTENDED = 151,
    WEFT_OP_S_MUL_EXTENDED = 152,
    WEFT_OP_BIT_FIELD_INSERT = 201,
    WEFT_OP_BIT_FIELD_S_EXTRACT = 202,
    WEFT_OP_BIT_FIELD_U_EXTRACT = 203,
    WEFT_OP_BIT_COUNT = 205,
    WEFT_OP_SIZE_OF = 321,
    WEFT_OP_EXECUTION_MODE_ID = 331,
    WEFT_OP_COPY_LOGICAL = 400,
    WEFT_OP_PTR_EQUAL = 401,
    WEFT_OP_PTR_NOT_EQUAL = 402,
    WEFT_OP_PTR_DIFF = 403,
    WEFT_OP_S_DOT = 4450,
    WEFT_OP_U_DOT = 4451,
    WEFT_OP_SU_DOT = 4452,
    WEFT_OP_S_DOT_ACC_SAT = 4453,
    WEFT_OP_U_DOT_ACC_SAT = 4454,
    WEFT_OP_SU_DOT_ACC_SAT = 4455,
    WEFT_OP_READ_CLOCK = 5056,
    WEFT_OP_ASSUME_TRUE = 5630,
    WEFT_OP_EXPECT = 5631,
    WEFT_OP_DECORATE_STRING = 5632,
    WEFT_OP_MEMBER_DECORATE_STRING = 5633,
    WEFT_OP_ATOMIC_F_ADD = 6035,
};

enum { WEFT_SPIRV_SPEC_ID = 1 }; /* the decoration */

struct weft_spirv_instruction {
    const char *start;
    uint32_t opcode;
    uint32_t word_count;
};

/* Null if `il` has SPIR-V's header and whole instructions, or else what is wrong with it. */
const char *weft_spirv_fault(struct weft_bytes il);

uint32_t weft_spirv_header_word(struct weft_bytes il, size_t index);

/* Steps to the next whole instruction. A zeroed one steps to the first. */
bool weft_spirv_next(struct weft_bytes il, struct weft_spirv_instruction *instruction);

/* Word 0 holds the opcode. Words past the end read as 0, which is no ID. */
uint32_t weft_spirv_word(struct weft_spirv_instruction instruction, size_t index);

/* The bytes that the API takes for this specialisation constant, or 0 if the module has none. */
size_t weft_spirv_constant_size(struct weft_bytes il, uint32_t specialisation_id);

#endif
