/* Relocations of the small position-independent code model (System V x86-64 psABI). */
#include "runtime/arch/machine.h"

#include <elf.h>
#include <string.h>

const uint16_t weft_elf_machine = EM_X86_64;

void weft_write_stub(struct weft_stub *stub, uint64_t address)
{
    /* jmp *2(%rip); ud2 */
    *stub = (struct weft_stub){{0xff, 0x25, 2, 0, 0, 0, 0x0f, 0x0b}, address};
}

static bool store(const struct weft_relocation *relocation, uint64_t value, size_t size)
{
    if (relocation->room < size || (size == 4 && (int64_t)value != (int32_t)value))
        return false;
    memcpy(relocation->place, &value, size);
    return true;
}

bool weft_relocate(const struct weft_relocation *relocation)
{
    uint64_t from_place = (uint64_t)relocation->addend - (uintptr_t)relocation->place;
    switch (relocation->type) {
    case R_X86_64_NONE: return true;
    case R_X86_64_64: return store(relocation, relocation->address + relocation->addend, 8);
    case R_X86_64_PC64: return store(relocation, relocation->address + from_place, 8);
    case R_X86_64_PC32:
    case R_X86_64_PLT32: return store(relocation, relocation->near_address + from_place, 4);
    case R_X86_64_GOTPCREL:
    case R_X86_64_GOTPCRELX:
    case R_X86_64_REX_GOTPCRELX:
        return relocation->stub &&
               store(relocation, (uintptr_t)&relocation->stub->address + from_place, 4);
    default: return false;
    }
}
