#include "compiler/server/guard.h"

#include "compiler/bridge/module.h"

#include <errno.h>
#include <llvm-c/ErrorHandling.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Linux leaves at least 128 MiB below the main thread's stack for it to grow into. */
#define STACK_BYTES ((rlim_t)96 << 20)
#define MEMORY_BYTES ((rlim_t)4 << 30)

static weft_last_words *last_words;
static uintptr_t stack_start;
static rlim_t stack_limit;

__attribute__((noreturn)) static void give_up(enum weft_reply_status status, const char *what,
                                              const char *detail)
{
    static char log[WEFT_MAX_LAST_WORDS];
    char *end = stpcpy(stpcpy(log, "error: "), what);
    end = mempcpy(end, detail, strnlen(detail, (size_t)(log + sizeof log - end) - 2));
    stpcpy(end, "\n");
    last_words(status, log);
    _exit(1);
}

static void on_out_of_memory(void)
{
    give_up(WEFT_REPLY_NO_MEMORY, "the compiler ran out of memory; it uses 4 GiB at most", "");
}

static void on_fatal_error(const char *reason)
{
    give_up(WEFT_REPLY_FAILED, "", reason);
}

static void on_crash(int signal, siginfo_t *info, void *context)
{
    (void)context;
    const rlim_t largest_frame = 1 << 20;
    if (signal == SIGSEGV && stack_start - (uintptr_t)info->si_addr < stack_limit + largest_frame)
        give_up(WEFT_REPLY_FAILED, "the program is nested too deeply for the compiler's stack", "");
    /* Our own code aborts when malloc fails. */
    if (signal == SIGABRT && errno == ENOMEM)
        on_out_of_memory();
    give_up(WEFT_REPLY_FAILED, "the compiler crashed, which is a fault in Weft: ",
            signal == SIGSEGV || signal == SIGBUS ? "bad memory access"
            : signal == SIGABRT                   ? "aborted"
                                                  : "bad instruction");
}

static void set_limits(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max < STACK_BYTES ? limit.rlim_max : STACK_BYTES;
        stack_limit = limit.rlim_cur;
        setrlimit(RLIMIT_STACK, &limit);
    }
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* they map terabytes */
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur > MEMORY_BYTES) {
        limit.rlim_cur = MEMORY_BYTES;
        setrlimit(RLIMIT_DATA, &limit);
    }
#endif
}

void weft_guard_process(weft_last_words *report)
{
    static char signal_stack[1 << 16];
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    last_words = report;
    stack_start = (uintptr_t)__builtin_frame_address(0);
    set_limits();
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    /* So that no other handler exits inside this one's exit. */
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < sizeof crashes / sizeof crashes[0]; i++)
        sigaction(crashes[i], &action, NULL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    LLVMInstallFatalErrorHandler(on_fatal_error);
    weft_on_out_of_memory(on_out_of_memory);
}
