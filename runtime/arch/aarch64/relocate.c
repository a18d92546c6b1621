/* Relocations of the small position-independent code model (ELF for the Arm 64-bit
 * Architecture). */
#include "runtime/arch/machine.h"

#include <elf.h>
#include <string.h>

const uint16_t weft_elf_machine = EM_AARCH64;

void weft_write_stub(struct weft_stub *stub, uint64_t address)
{
    /* ldr x16, .+8; br x16 */
    *stub = (struct weft_stub){{0x50, 0x00, 0x00, 0x58, 0x00, 0x02, 0x1f, 0xd6}, address};
}

static bool fits(uint64_t value, unsigned bits)
{
    return (value + (UINT64_C(1) << (bits - 1))) >> bits == 0;
}

static bool store(const struct weft_relocation *relocation, uint64_t value, size_t size)
{
    if (relocation->room < size || (size == 4 && !fits(value, 32)))
        return false;
    memcpy(relocation->place, &value, size);
    return true;
}

static bool set_field(const struct weft_relocation *relocation, uint64_t value, unsigned first_bit,
                      unsigned bits)
{
    uint32_t instruction;
    if (relocation->room < sizeof instruction)
        return false;
    uint32_t mask = ((1U << bits) - 1) << first_bit;
    memcpy(&instruction, relocation->place, sizeof instruction);
    instruction = (instruction & ~mask) | ((uint32_t)value << first_bit & mask);
    memcpy(relocation->place, &instruction, sizeof instruction);
    return true;
}

static bool set_word_distance(const struct weft_relocation *relocation, uint64_t target,
                              unsigned first_bit, unsigned bits)
{
    uint64_t distance = target - (uintptr_t)relocation->place;
    return fits(distance, bits + 2) && set_field(relocation, distance >> 2, first_bit, bits);
}

/* The split operand of adr and adrp. */
static bool set_address(const struct weft_relocation *relocation, uint64_t distance)
{
    return fits(distance, 21) && set_field(relocation, distance, 29, 2) &&
           set_field(relocation, distance >> 2, 5, 19);
}

/* On a Cortex-A53, an adrp in the last two words of a page can make a later load or store use a
 * wrong address (erratum 843419). Compilers leave that to the linker. An adr of the page is safe,
 * and reaches any within a mebibyte. */
static bool set_page(const struct weft_relocation *relocation, uint64_t target)
{
    uint64_t place = (uintptr_t)relocation->place, distance = (target & ~UINT64_C(0xfff)) - place;
    if ((place & 0xfff) >= 0xff8 && fits(distance, 21))
        return set_address(relocation, distance) && set_field(relocation, 0, 31, 1);
    return set_address(relocation, (target >> 12) - (place >> 12));
}

static bool set_page_offset(const struct weft_relocation *relocation, uint64_t target,
                            unsigned scale)
{
    return set_field(relocation, (target & 0xfff) >> scale, 10, 12);
}

bool weft_relocate(const struct weft_relocation *relocation)
{
    uint64_t exact = relocation->address + relocation->addend;
    uint64_t near = relocation->near_address + relocation->addend;
    uint64_t place = (uintptr_t)relocation->place;
    uint64_t slot = relocation->stub ? (uintptr_t)&relocation->stub->address : 0;
    switch (relocation->type) {
    case R_AARCH64_NONE: return true;
    case R_AARCH64_ABS64: return store(relocation, exact, 8);
    case R_AARCH64_PREL64: return store(relocation, exact - place, 8);
    case R_AARCH64_PREL32: return store(relocation, near - place, 4);
    case R_AARCH64_CALL26:
    case R_AARCH64_JUMP26: return set_word_distance(relocation, near, 0, 26);
    case R_AARCH64_CONDBR19:
    case R_AARCH64_LD_PREL_LO19: return set_word_distance(relocation, near, 5, 19);
    case R_AARCH64_ADR_PREL_LO21: return set_address(relocation, near - place);
    case R_AARCH64_ADR_PREL_PG_HI21: return set_page(relocation, near);
    case R_AARCH64_ADD_ABS_LO12_NC:
    case R_AARCH64_LDST8_ABS_LO12_NC: return set_page_offset(relocation, near, 0);
    case R_AARCH64_LDST16_ABS_LO12_NC: return set_page_offset(relocation, near, 1);
    case R_AARCH64_LDST32_ABS_LO12_NC: return set_page_offset(relocation, near, 2);
    case R_AARCH64_LDST64_ABS_LO12_NC: return set_page_offset(relocation, near, 3);
    case R_AARCH64_LDST128_ABS_LO12_NC: return set_page_offset(relocation, near, 4);
    case R_AARCH64_ADR_GOT_PAGE: return slot && set_page(relocation, slot);
    case R_AARCH64_LD64_GOT_LO12_NC: return slot && set_page_offset(relocation, slot, 3);
    default: return false;
    }
}
