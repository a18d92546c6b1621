#include "abi/spirv.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

#define HEADER_BYTES (WEFT_SPIRV_HEADER_WORDS * sizeof(uint32_t))

struct instruction {
    const char *start;
    uint32_t opcode, word_count;
};

static uint32_t word_at(const char *start, size_t index)
{
    uint32_t value;
    memcpy(&value, start + index * sizeof value, sizeof value);
    return value;
}

uint32_t weft_spirv_header_word(struct weft_bytes il, size_t index)
{
    return il.size < HEADER_BYTES ? 0 : word_at(il.data, index);
}

/* Word 0 holds the opcode. Words past the end read as 0, which is no ID. */
static uint32_t word(struct instruction instruction, size_t index)
{
    return index < instruction.word_count ? word_at(instruction.start, index) : 0;
}

static size_t end_of(struct weft_bytes il, struct instruction instruction)
{
    if (!instruction.start)
        return HEADER_BYTES;
    return (size_t)(instruction.start - (const char *)il.data) +
           instruction.word_count * sizeof(uint32_t);
}

/* Steps to the next whole instruction. A zeroed one steps to the first. */
static bool step(struct weft_bytes il, struct instruction *instruction)
{
    size_t at = end_of(il, *instruction);
    if (at + sizeof(uint32_t) > il.size)
        return false;
    const char *start = (const char *)il.data + at;
    struct instruction next = {start, word_at(start, 0) & 0xffff, word_at(start, 0) >> 16};
    if (!next.word_count || end_of(il, next) > il.size)
        return false;
    *instruction = next;
    return true;
}

const char *weft_spirv_fault(struct weft_bytes il)
{
    if (weft_spirv_header_word(il, 0) == __builtin_bswap32(SpvMagicNumber))
        return "its words are big-endian";
    if (weft_spirv_header_word(il, 0) != SpvMagicNumber)
        return "it does not start with SPIR-V's header";
    struct instruction last = {0};
    while (step(il, &last))
        continue;
    return end_of(il, last) == il.size ? NULL : "an instruction is cut short";
}

static size_t type_size(struct weft_bytes il, uint32_t type)
{
    for (struct instruction at = {0}; step(il, &at);)
        if ((at.opcode == SpvOpTypeInt || at.opcode == SpvOpTypeFloat) && word(at, 1) == type)
            return word(at, 2) <= 64 ? word(at, 2) / 8 : 0;
    return 0;
}

size_t weft_spirv_constant_size(struct weft_bytes il, uint32_t specialisation_id)
{
    uint32_t constant = 0;
    for (struct instruction at = {0}; step(il, &at);) {
        if (at.opcode == SpvOpDecorate && word(at, 2) == SpvDecorationSpecId &&
            word(at, 3) == specialisation_id)
            constant = word(at, 1);
        if (!constant || word(at, 2) != constant)
            continue;
        if (at.opcode == SpvOpSpecConstant)
            return type_size(il, word(at, 1));
        if (at.opcode == SpvOpSpecConstantTrue || at.opcode == SpvOpSpecConstantFalse)
            return 1;
    }
    return 0;
}
