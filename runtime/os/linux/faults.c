#include "runtime/os/faults.h"

#include "runtime/os/pages.h"
#include "runtime/os/sync.h"
#include "runtime/os/thread.h"

#include <errno.h>
#include <signal.h>
#include <ucontext.h>

enum { STACK_BYTES = 256 << 10 };

static weft_fault_handler *own_handler;
static struct sigaction former;
static weft_thread_key stack_key;
static bool has_stack_key;

static void *code_of(const ucontext_t *context)
{
#ifdef __x86_64__
    return (void *)context->uc_mcontext.gregs[REG_RIP];
#else
    return (void *)context->uc_mcontext.pc;
#endif
}

static void pass_on(int signal, siginfo_t *info, void *context)
{
    if (former.sa_handler == SIG_DFL || former.sa_handler == SIG_IGN) {
        /* A fault happens again by itself, but a signal that was sent does not. */
        sigaction(signal, &former, NULL);
        if (info->si_code <= 0)
            raise(signal);
    } else if (former.sa_flags & SA_SIGINFO) {
        former.sa_sigaction(signal, info, context);
    } else {
        former.sa_handler(signal);
    }
}

static void handle(int signal, siginfo_t *info, void *context)
{
    int error = errno;
    bool is_ours =
        info->si_code == SEGV_ACCERR && own_handler((uintptr_t)info->si_addr, code_of(context));
    errno = error;
    if (!is_ours)
        pass_on(signal, info, context);
}

bool weft_catch_faults(weft_fault_handler *handler)
{
    struct sigaction present;
    if (sigaction(SIGSEGV, NULL, &present) != 0)
        return false;
    if (present.sa_sigaction == handle)
        return true;
    /* A handler that came after ours may pass faults on to it. Were ours put in front again, a real
     * fault would go round between the two. */
    bool is_function = present.sa_handler != SIG_DFL && present.sa_handler != SIG_IGN;
    if (own_handler && is_function && present.sa_handler != former.sa_handler)
        return false;
    own_handler = handler;
    former = present;
    struct sigaction own = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    return sigaction(SIGSEGV, &own, NULL) == 0;
}

static void free_stack(void *stack)
{
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_sp == stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    weft_pages_unmap(stack, STACK_BYTES);
}

static void make_stack_key(void)
{
    has_stack_key = weft_thread_key_new(&stack_key, free_stack);
}

void weft_give_thread_fault_stack(void)
{
    static struct weft_once once;
    weft_once(&once, make_stack_key);
    stack_t present;
    if (!has_stack_key || weft_thread_value(stack_key) || sigaltstack(NULL, &present) != 0 ||
        !(present.ss_flags & SS_DISABLE))
        return;
    void *stack = weft_pages_map(STACK_BYTES);
    if (stack && !(weft_thread_set_value(stack_key, stack) &&
                   sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = STACK_BYTES}, NULL) == 0)) {
        weft_thread_set_value(stack_key, NULL);
        free_stack(stack);
    }
}
