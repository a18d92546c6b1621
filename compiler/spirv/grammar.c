#define SPV_ENABLE_UTILITY_CODE
#include "compiler/spirv/grammar.h"

#include "compiler/support/memory.h"

#include <stdio.h>

/* Khronos's header has only an inline definition. */
extern void SpvHasResultAndType(SpvOp opcode, bool *hasResult, // NOLINT(*-redundant-declaration)
                                bool *hasResultType);

static const struct {
    enum spv_name_kind kind;
    uint32_t number;
    const char *name;
} names[] = {
#include "compiler/spirv/spirv_names.h"
};

const char *spv_name(enum spv_name_kind kind, uint32_t number)
{
    for (size_t i = 0; i < WEFT_COUNT(names); i++)
        if (names[i].number == number && names[i].kind == kind)
            return names[i].name;
    enum { SIZE = sizeof "number 4294967295" };
    char *spelled = WEFT_NEW(char, SIZE);
    snprintf(spelled, SIZE, "number %u", number);
    return spelled;
}

void spv_result_form(uint32_t opcode, bool *has_result, bool *has_type)
{
    switch (opcode) {
    case SpvOpFmaKHR:
    case SpvOpExtInstWithForwardRefsKHR:
    case SpvOpConvertFToBF16INTEL:
    case SpvOpConvertBF16ToFINTEL:
    case SpvOpArithmeticFenceEXT: *has_result = *has_type = true; break;
    /* The registry has changed its mind about this one's type. */
    case SpvOpAsmTargetINTEL: *has_result = *has_type = false; break;
    default: SpvHasResultAndType(opcode, has_result, has_type);
    }
}
