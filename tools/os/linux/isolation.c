#include "tools/os/isolation.h"

#include "tools/base/messages.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A child that returns leaves it there. */
static struct outcome *shared_outcome;

static void *share(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return need(memory == MAP_FAILED ? NULL : memory);
}

void *isolation_set_up(size_t size)
{
    signal(SIGCHLD, SIG_DFL);
    shared_outcome = share(sizeof *shared_outcome);
    return share(size);
}

bool isolation_is_retracing(void)
{
    return false;
}

/* False if the child had to be killed. SIGCHLD is blocked. */
static bool await_child(pid_t child, const sigset_t *child_signal, long seconds, int *status)
{
    while (waitpid(child, status, WNOHANG) == 0) {
        const struct timespec patience = {.tv_sec = seconds};
        if (sigtimedwait(child_signal, NULL, &patience) < 0 && errno == EAGAIN) {
            /* One that is stuck inside the kernel may never be there to wait for. */
            kill(child, SIGKILL);
            return false;
        }
    }
    return true;
}

struct outcome isolation_call(int (*function)(const void *data), const void *data, long seconds)
{
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_signal, NULL);
    shared_outcome->kind = EXITED;
    fflush(stdout);
    pid_t child = fork();
    if (child < 0)
        die("cannot start a process: %m");
    if (child == 0) {
        sigprocmask(SIG_UNBLOCK, &child_signal, NULL);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        *shared_outcome = (struct outcome){RETURNED, .number = function(data)};
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (!await_child(child, &child_signal, seconds, &status))
        return (struct outcome){.kind = TIMED_OUT};
    if (WIFSIGNALED(status)) {
        struct outcome outcome = {.kind = CRASHED};
        snprintf(outcome.crash, sizeof outcome.crash, "%s", strsignal(WTERMSIG(status)));
        return outcome;
    }
    if (shared_outcome->kind == EXITED)
        shared_outcome->number = WEXITSTATUS(status);
    return *shared_outcome;
}
