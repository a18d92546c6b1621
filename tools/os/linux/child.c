#include "tools/os/child.h"

#include "tools/base/messages.h"
#include "tools/os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 };

/* Returns its wait status. */
static int run_and_wait(char **arguments, void (*meanwhile)(void))
{
    static const int awaited[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t signals, former_mask;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(awaited); i++)
        sigaddset(&signals, awaited[i]);
    sigprocmask(SIG_BLOCK, &signals, &former_mask);
    /* If our parent left it ignored, there would be no status to wait for. */
    sighandler_t former_handler = signal(SIGCHLD, SIG_DFL);

    pid_t child = fork();
    if (child < 0)
        die("cannot start %s: %m", arguments[0]);
    if (child == 0) {
        signal(SIGCHLD, former_handler);
        sigprocmask(SIG_SETMASK, &former_mask, NULL);
        execvp(arguments[0], arguments);
        int status = errno == ENOENT ? NOT_FOUND : CANNOT_EXECUTE;
        complain("cannot run %s: %m", arguments[0]);
        _exit(status);
    }

    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        static const struct timespec pause = {.tv_nsec = 100000000};
        siginfo_t received;
        if (meanwhile)
            meanwhile();
        /* What the terminal sends has reached the child already. */
        if (sigtimedwait(&signals, &received, meanwhile ? &pause : NULL) > 0 &&
            received.si_signo != SIGCHLD && received.si_code != SI_KERNEL &&
            received.si_pid != child)
            kill(child, received.si_signo);
    }
    sigprocmask(SIG_SETMASK, &former_mask, NULL);
    return status;
}

struct ending child_run(char **arguments, void (*meanwhile)(void))
{
    int status = run_and_wait(arguments, meanwhile);
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    bool has_failed = status && signal != SIGINT && signal != SIGPIPE;
    if (has_failed && signal)
        complain("%s ended by a signal: %s", arguments[0], strsignal(signal));
    return (struct ending){signal ? 128 + signal : WEXITSTATUS(status), signal == SIGINT,
                           has_failed};
}

/* The loop that waits passes it on. */
void child_stop(void)
{
    kill(getpid(), SIGTERM);
}

/* A shell passes on its child's death in the same way. */
const char *crash_name(int status)
{
    static const int deaths[] = {SIGABRT, SIGBUS,  SIGFPE,  SIGILL,
                                 SIGKILL, SIGSEGV, SIGTERM, SIGTRAP};
    for (size_t i = 0; i < COUNT_OF(deaths); i++)
        if (status == 128 + deaths[i])
            return strsignal(deaths[i]);
    return NULL;
}

void end_by_interrupt(void)
{
    signal(SIGINT, SIG_DFL);
    raise(SIGINT);
}

/* One that nothing has waited for lingers, but has no memory. */
bool is_alive(unsigned process)
{
    char *name = format_text("/proc/%u/statm", process);
    FILE *sizes = open_file(name, "r");
    free(name);
    if (!sizes)
        return false;
    int first = getc(sizes);
    fclose(sizes);
    return first != EOF && first != '0';
}

bool helper_start(struct helper *helper, char **arguments)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, null_device, O_WRONLY, 0);
    pid_t child;
    int error = posix_spawn(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error)
        close(ends[0]);
    else
        *helper = (struct helper){need(fdopen(ends[0], "r")), child};
    return !error;
}

void helper_finish(const struct helper *helper)
{
    fclose(helper->output);
    waitpid((pid_t)helper->process, NULL, 0);
}
