/* Entering a kernel on AArch64. */
#include "runtime/arch/machine.h"

enum { FLUSH_TO_ZERO = 1 << 24 };

static uint64_t read_control(void)
{
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
}

static void write_control(uint64_t control)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(control));
}

/* The state is FPCR above FPSR. Writing FPCR stalls the pipeline, and is seldom needed. */
uint64_t weft_enter_kernel_arithmetic(bool flushes_denormals)
{
    uint64_t wanted = flushes_denormals ? FLUSH_TO_ZERO : 0;
    uint64_t control = read_control();
    uint64_t status;
    __asm__ volatile("mrs %0, fpsr" : "=r"(status));
    if (control != wanted)
        write_control(wanted);
    return control << 32 | (uint32_t)status;
}

void weft_restore_arithmetic(uint64_t state)
{
    if (read_control() != state >> 32)
        write_control(state >> 32);
    __asm__ volatile("msr fpsr, %0" : : "r"(state & UINT32_MAX));
}

__asm__(".pushsection .text\n"
        ".globl weft_call_on_stack\n"
        ".hidden weft_call_on_stack\n"
        ".type weft_call_on_stack, %function\n"
        ".p2align 4\n"
        "weft_call_on_stack:\n"
        "    .cfi_startproc\n"
        "    stp x29, x30, [sp, #-16]!\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset x29, -16\n"
        "    .cfi_offset x30, -8\n"
        "    mov x29, sp\n"
        "    .cfi_def_cfa_register x29\n"
        "    sub x9, sp, #1024\n"
        "    cmp x3, #0\n"
        "    csel x3, x9, x3, eq\n"
        "    mov sp, x3\n"
        "    blr x2\n"
        "    mov sp, x29\n"
        "    ldp x29, x30, [sp], #16\n"
        "    .cfi_def_cfa sp, 0\n"
        "    .cfi_restore x29\n"
        "    .cfi_restore x30\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size weft_call_on_stack, . - weft_call_on_stack\n"
        ".popsection\n");
