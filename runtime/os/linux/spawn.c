/* A child with no exit signal is hidden from wait() and raises no SIGCHLD, but only until it calls
 * exec. So such a child starts the helper and exits, and the helper is left to init.
 *
 * Both share this process's memory while this thread is suspended, as after vfork. They use raw
 * system calls only, since the C library's wrappers may be interposed or act on other threads. */
#include "runtime/os/linux/spawn.h"

#include "runtime/os/linux/affinity.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define UNINSTRUMENTED __attribute__((no_sanitize("address", "thread")))

enum { STACK_BYTES = 32 * 1024, MAX_DESCRIPTORS_TRIED = 1 << 16 };

/* glibc's other name for clone, which sanitizers do not take for a fork. */
int __clone(int (*function)(void *), void *stack_top, int flags, void *argument, ...);

struct plan {
    char *arguments[3];
    char **environment;
    int socket;
    const struct weft_cpu_mask *cpus; /* may be null */
    char *stacks;
    volatile int error;
};

/* The terminal sends these to the whole process group. Should they end the application, the
 * helper's socket closes. */
UNINSTRUMENTED static bool is_ignored(int signal_number)
{
    return signal_number == SIGINT || signal_number == SIGQUIT || signal_number == SIGHUP;
}

UNINSTRUMENTED static void reset_signals(void)
{
    const uint64_t none = 0;
    for (int number = 1; number <= 64; number++) {
        /* The kernel's struct sigaction: handler, flags, restorer, mask. */
        uintptr_t action[4] = {(uintptr_t)(is_ignored(number) ? SIG_IGN : SIG_DFL)};
        syscall(SYS_rt_sigaction, number, action, NULL, sizeof none);
    }
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &none, NULL, sizeof none);
}

UNINSTRUMENTED static void close_from(unsigned first)
{
    if (syscall(SYS_close_range, first, ~0U, 0) == 0)
        return;
    struct rlimit limit = {MAX_DESCRIPTORS_TRIED, MAX_DESCRIPTORS_TRIED};
    syscall(SYS_prlimit64, 0, RLIMIT_NOFILE, NULL, &limit);
    for (unsigned file = first; file < limit.rlim_cur && file < MAX_DESCRIPTORS_TRIED; file++)
        syscall(SYS_close, file);
}

/* Returning would end only a thread, for which qemu-user needs a lock that its fork left held. */
UNINSTRUMENTED static int leave(int status)
{
    return (int)syscall(SYS_exit_group, status);
}

UNINSTRUMENTED static int become_helper(void *argument)
{
    struct plan *plan = argument;
    syscall(SYS_dup3, plan->socket, STDIN_FILENO, 0);
    close_from(STDOUT_FILENO);
    syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDWR);
    syscall(SYS_dup3, STDOUT_FILENO, STDERR_FILENO, 0);
    syscall(SYS_chdir, "/"); /* keeps no file system busy */
    if (plan->cpus)          /* the thread that starts it may have been tied to one CPU */
        syscall(SYS_sched_setaffinity, 0, sizeof plan->cpus->sets, plan->cpus->sets);
    reset_signals();
    syscall(SYS_execve, plan->arguments[0], plan->arguments, plan->environment);
    plan->error = errno;
    return leave(127);
}

UNINSTRUMENTED static int start_helper(void *argument)
{
    struct plan *plan = argument;
    long helper =
        __clone(become_helper, plan->stacks + STACK_BYTES, CLONE_VM | CLONE_VFORK | SIGCHLD, plan);
    if (helper < 0)
        plan->error = errno;
    else if (plan->error)
        syscall(SYS_wait4, helper, NULL, 0, NULL);
    return leave(0);
}

static int spawn_hidden(struct plan *plan)
{
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    char *stack_top = plan->stacks + 2 * STACK_BYTES;
    pid_t child = __clone(start_helper, stack_top, CLONE_VM | CLONE_VFORK, plan);
    /* qemu-user refuses a child with no exit signal. It also shares no memory with one, so a
     * helper that cannot start shows only by its socket closing. */
    if (child < 0)
        child = __clone(start_helper, stack_top, CLONE_VM | CLONE_VFORK | SIGCHLD, plan);
    if (child < 0)
        plan->error = errno;
    else
        waitpid(child, NULL, __WALL);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return plan->error;
}

/* The application's preloaded libraries and library path could bring another LLVM or libstdc++. */
static char **helper_environment(void)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **environment = (char **)calloc(count + 1, sizeof *environment);
    for (size_t i = 0, kept = 0; environment && i < count; i++)
        if (strncmp(environ[i], "LD_", 3) != 0)
            environment[kept++] = environ[i];
    return environment;
}

int weft_spawn(const char *path, const char *flag, int socket)
{
    if (faccessat(AT_FDCWD, path, X_OK, AT_EACCESS) != 0)
        return errno;
    struct plan plan = {
        .arguments = {(char *)path, (char *)flag, NULL},
        .environment = helper_environment(),
        .socket = socket,
        .cpus = weft_process_cpus(),
        .stacks = malloc(2 * STACK_BYTES),
    };
    int error = ENOMEM;
    if (plan.environment && plan.stacks)
        error = spawn_hidden(&plan);
    free((void *)plan.environment);
    free(plan.stacks);
    return error;
}
