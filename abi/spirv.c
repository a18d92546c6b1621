#include "abi/spirv.h"

#include <string.h>

#define MAGIC UINT32_C(0x07230203)
#define HEADER_BYTES (WEFT_SPIRV_HEADER_WORDS * sizeof(uint32_t))

static uint32_t word_at(const char *start, size_t index)
{
    uint32_t word;
    memcpy(&word, start + index * sizeof word, sizeof word);
    return word;
}

uint32_t weft_spirv_header_word(struct weft_bytes il, size_t index)
{
    return il.size < HEADER_BYTES ? 0 : word_at(il.data, index);
}

uint32_t weft_spirv_word(struct weft_spirv_instruction instruction, size_t index)
{
    return index < instruction.word_count ? word_at(instruction.start, index) : 0;
}

static size_t end_of(struct weft_bytes il, struct weft_spirv_instruction instruction)
{
    if (!instruction.start)
        return HEADER_BYTES;
    return (size_t)(instruction.start - (const char *)il.data) +
           instruction.word_count * sizeof(uint32_t);
}

bool weft_spirv_next(struct weft_bytes il, struct weft_spirv_instruction *instruction)
{
    size_t at = end_of(il, *instruction);
    if (at + sizeof(uint32_t) > il.size)
        return false;
    const char *start = (const char *)il.data + at;
    struct weft_spirv_instruction next = {start, word_at(start, 0) & 0xffff,
                                          word_at(start, 0) >> 16};
    if (!next.word_count || end_of(il, next) > il.size)
        return false;
    *instruction = next;
    return true;
}

const char *weft_spirv_fault(struct weft_bytes il)
{
    if (weft_spirv_header_word(il, 0) == __builtin_bswap32(MAGIC))
        return "its words are big-endian";
    if (weft_spirv_header_word(il, 0) != MAGIC)
        return "it does not start with SPIR-V's header";
    struct weft_spirv_instruction last = {0};
    while (weft_spirv_next(il, &last))
        continue;
    return end_of(il, last) == il.size ? NULL : "an instruction is cut short";
}

static size_t type_size(struct weft_bytes il, uint32_t type)
{
    for (struct weft_spirv_instruction at = {0}; weft_spirv_next(il, &at);)
        if ((at.opcode == WEFT_OP_TYPE_INT || at.opcode == WEFT_OP_TYPE_FLOAT) &&
            weft_spirv_word(at, 1) == type)
            return weft_spirv_word(at, 2) <= 64 ? weft_spirv_word(at, 2) / 8 : 0;
    return 0;
}

size_t weft_spirv_constant_size(struct weft_bytes il, uint32_t specialisation_id)
{
    uint32_t constant = 0;
    for (struct weft_spirv_instruction at = {0}; weft_spirv_next(il, &at);) {
        if (at.opcode == WEFT_OP_DECORATE && weft_spirv_word(at, 2) == WEFT_SPIRV_SPEC_ID &&
            weft_spirv_word(at, 3) == specialisation_id)
            constant = weft_spirv_word(at, 1);
        if (!constant || weft_spirv_word(at, 2) != constant)
            continue;
        if (at.opcode == WEFT_OP_SPEC_CONSTANT)
            return type_size(il, weft_spirv_word(at, 1));
        if (at.opcode == WEFT_OP_SPEC_CONSTANT_TRUE || at.opcode == WEFT_OP_SPEC_CONSTANT_FALSE)
            return 1;
    }
    return 0;
}
