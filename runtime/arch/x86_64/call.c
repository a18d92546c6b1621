/* Entering a kernel on x86-64. Kernels use no x87 instruction, so MXCSR is all of their state. */
#include "runtime/arch/machine.h"

#include <xmmintrin.h>

enum {
    DEFAULT_CONTROL = 0x1f80,
    STATUS_FLAGS = 0x3f,
    DENORMALS_ARE_ZERO = 1 << 6,
    FLUSH_TO_ZERO = 1 << 15
};

/* Loading MXCSR stalls the pipeline, and is seldom needed. */
uint64_t weft_enter_kernel_arithmetic(bool flushes_denormals)
{
    unsigned wanted =
        DEFAULT_CONTROL | (flushes_denormals ? DENORMALS_ARE_ZERO | FLUSH_TO_ZERO : 0);
    unsigned state = _mm_getcsr();
    if ((state & ~STATUS_FLAGS) != wanted)
        _mm_setcsr(wanted);
    return state;
}

void weft_restore_arithmetic(uint64_t state)
{
    if (_mm_getcsr() != state)
        _mm_setcsr((unsigned)state);
}

__asm__(".pushsection .text\n"
        ".globl weft_call_on_stack\n"
        ".hidden weft_call_on_stack\n"
        ".type weft_call_on_stack, @function\n"
        ".p2align 4\n"
        "weft_call_on_stack:\n"
        "    .cfi_startproc\n"
        "    push %rbp\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset %rbp, -16\n"
        "    mov %rsp, %rbp\n"
        "    .cfi_def_cfa_register %rbp\n"
        "    lea -1024(%rsp), %rax\n"
        "    test %rcx, %rcx\n"
        "    cmovz %rax, %rcx\n"
        "    mov %rcx, %rsp\n"
        "    call *%rdx\n"
        "    leave\n"
        "    .cfi_def_cfa %rsp, 8\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size weft_call_on_stack, . - weft_call_on_stack\n"
        ".popsection\n");
