/* The C library's longjmp unwinds, which it cannot do through a kernel, and under Control Flow
 * Guard it ends a process that asks it not to. */
#include "runtime/os/thread.h"

#include <windows.h>

struct weft_escape {
    void *stack_pointer, *shadow_stack_pointer; /* the second is null if there is no such stack */
    void *stack_base, *stack_limit;
};

/* In the System V convention the caller saves the other registers. */
WEFT_KERNEL_ABI void weft_call_escapably(struct weft_escape *here, void (*body)(void *),
                                         void *state);
WEFT_KERNEL_ABI _Noreturn void weft_return_to(const struct weft_escape *escape);

__asm__(".text\n"
        ".globl weft_call_escapably, weft_return_to\n"
        ".seh_proc weft_call_escapably\n"
        "weft_call_escapably:\n"
        ".irp saved, rbp, rbx, r12, r13, r14, r15\n"
        "    push %\\saved\n"
        "    .seh_pushreg %\\saved\n"
        ".endr\n"
        "    sub $40, %rsp\n"
        "    .seh_stackalloc 40\n"
        "    .seh_endprologue\n"
        "    mov %rsp, (%rdi)\n"
        "    xor %eax, %eax\n"
        "    rdsspq %rax\n"
        "    mov %rax, 8(%rdi)\n"
        "    mov %rdx, %rcx\n"
        "    call *%rsi\n"
        "1:  nop\n"
        "    add $40, %rsp\n"
        ".irp saved, r15, r14, r13, r12, rbx, rbp\n"
        "    pop %\\saved\n"
        ".endr\n"
        "    ret\n"
        ".seh_endproc\n"
        "weft_return_to:\n"
        "    mov (%rdi), %rsp\n"
        "    mov $1, %ecx\n"
        "2:  xor %eax, %eax\n"
        "    rdsspq %rax\n"
        "    cmp 8(%rdi), %rax\n"
        "    je 1b\n"
        "    incsspq %rcx\n"
        "    jmp 2b\n");

void weft_try(void (*body)(void *state), void *state, struct weft_escape **escape)
{
    NT_TIB *thread = (NT_TIB *)NtCurrentTeb();
    struct weft_escape here = {.stack_base = thread->StackBase, .stack_limit = thread->StackLimit};
    *escape = &here;
    weft_call_escapably(&here, body, state);
    *escape = NULL;
}

void weft_escape(struct weft_escape *escape)
{
    NT_TIB *thread = (NT_TIB *)NtCurrentTeb();
    thread->StackBase = escape->stack_base;
    thread->StackLimit = escape->stack_limit;
    weft_return_to(escape);
}
