/* What each architecture's folder provides. */
#ifndef WEFT_RUNTIME_ARCH_MACHINE_H
#define WEFT_RUNTIME_ARCH_MACHINE_H

#include "abi/launch.h"
#include "runtime/arch/cpu.h"

#include <stddef.h>

/* Fills in all but the settings. `cap` names an instruction set; any other text caps nothing. */
void weft_cpu_detect(struct weft_cpu *cpu, const char *cap);
void weft_cpu_add_feature(struct weft_cpu *cpu, const char *name);

extern const uint16_t weft_elf_machine;

/* Each global symbol of an object has a stub beside the code, within reach of any branch. */
struct weft_stub {
    unsigned char jump[8]; /* to `address` */
    uint64_t address;      /* serves as the symbol's entry in the global offset table */
};

struct weft_relocation {
    uint32_t type;
    unsigned char *place;
    size_t room; /* bytes from `place` to the end of its section */
    int64_t addend;
    uint64_t address;             /* of the symbol */
    uint64_t near_address;        /* of the symbol, or of its stub if it is imported */
    const struct weft_stub *stub; /* null for a local symbol */
};

void weft_write_stub(struct weft_stub *stub, uint64_t address);
/* False if the type is unknown or the value does not fit. */
bool weft_relocate(const struct weft_relocation *relocation);

/* Rounds to nearest and masks exceptions. Flushing is for the operands and results of float and
 * double operations. Returns the state to put back afterwards. */
uint64_t weft_enter_kernel_arithmetic(bool flushes_denormals);
void weft_restore_arithmetic(uint64_t state);

/* With a null `stack_top` it stays on this stack, and leaves a gap for stray private stores. */
void weft_call_on_stack(const struct weft_launch *launch, const struct weft_group_run *run,
                        weft_kernel_entry *entry, void *stack_top);

/* As memcpy, which bypasses the cache only for sizes far above the pieces that threads take. */
void weft_copy_past_cache(char *to, const char *from, size_t size);

#endif
