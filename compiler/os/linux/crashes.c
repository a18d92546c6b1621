#include "compiler/os/crashes.h"

#include <signal.h>
#include <stddef.h>
#include <sys/resource.h>

/* Linux leaves at least 128 MiB below the main thread's stack for it to grow into. */
#define STACK_BYTES ((rlim_t)96 << 20)

static weft_crash_handler *report;
static uintptr_t stack_start;
static rlim_t stack_limit;

static void on_crash(int signal, siginfo_t *info, void *context)
{
    (void)context;
    const rlim_t largest_frame = 1 << 20;
    if (signal == SIGSEGV && stack_start - (uintptr_t)info->si_addr < stack_limit + largest_frame)
        report(WEFT_STACK_OVERFLOW);
    report(signal == SIGSEGV || signal == SIGBUS ? WEFT_BAD_ACCESS
           : signal == SIGABRT                   ? WEFT_ABORTED
                                                 : WEFT_BAD_INSTRUCTION);
}

static void set_limits(rlim_t memory_bytes)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max < STACK_BYTES ? limit.rlim_max : STACK_BYTES;
        stack_limit = limit.rlim_cur;
        setrlimit(RLIMIT_STACK, &limit);
    }
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) /* they map terabytes */
    memory_bytes = RLIM_INFINITY;
#endif
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur > memory_bytes) {
        limit.rlim_cur = memory_bytes;
        setrlimit(RLIMIT_DATA, &limit);
    }
}

void weft_catch_crashes(weft_crash_handler *handler, uint64_t memory_bytes)
{
    static char signal_stack[1 << 16];
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    report = handler;
    stack_start = (uintptr_t)__builtin_frame_address(0);
    set_limits(memory_bytes);
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    /* So that no other handler exits inside this one's exit. */
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < sizeof crashes / sizeof crashes[0]; i++)
        sigaction(crashes[i], &action, NULL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}
