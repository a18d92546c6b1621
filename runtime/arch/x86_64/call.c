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

#ifdef _WIN64
static __attribute__((naked)) WEFT_KERNEL_ABI void switch_and_call(const struct weft_launch *launch,
                                                                   const struct weft_group_run *run,
                                                                   weft_kernel_entry *entry,
                                                                   void *stack_top)
{
    /* The thread's block holds the bounds of its stack, which probes and exceptions go by. */
    __asm__("push %rbp\n"
            "mov %rsp, %rbp\n"
            "pushq %gs:8\n"
            "pushq %gs:16\n"
            "mov %rcx, %rsp\n"
            "mov %rcx, %gs:8\n"
            "movq $0, %gs:16\n"
            "call *%rdx\n"
            "lea -16(%rbp), %rsp\n"
            "popq %gs:16\n"
            "popq %gs:8\n"
            "pop %rbp\n"
            "ret\n");
}

/* It saves the registers that only Microsoft's convention keeps. There is always a `stack_top`. */
void weft_call_on_stack(const struct weft_launch *launch, const struct weft_group_run *run,
                        weft_kernel_entry *entry, void *stack_top)
{
    switch_and_call(launch, run, entry, stack_top);
}
#else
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
#endif
