#include "tools/run/child.h"

#include "tools/common/command.h"
#include "tools/common/support.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 };

int child_run(char **arguments, void (*meanwhile)(void))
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
