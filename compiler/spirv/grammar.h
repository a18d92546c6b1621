/* What Khronos's files say of SPIR-V's numbers. */
#ifndef WEFT_COMPILER_SPIRV_GRAMMAR_H
#define WEFT_COMPILER_SPIRV_GRAMMAR_H

#include "abi/spirv_numbers.h"

#include <stdbool.h>
#include <stdint.h>

enum spv_name_kind {
    SPV_OPCODE,
    SPV_CAPABILITY,
    SPV_BUILT_IN,
    SPV_STORAGE_CLASS,
    SPV_EXECUTION_MODE,
    SPV_OPENCL_STD,
};

/* One that has no name is spelled "number 123", in the job's memory. */
const char *spv_name(enum spv_name_kind kind, uint32_t number);

/* Both are false for an unknown opcode. */
void spv_result_form(uint32_t opcode, bool *has_result, bool *has_type);

#endif
