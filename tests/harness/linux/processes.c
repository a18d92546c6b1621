/* Copies of this process. */
#include "tests/harness/system.h"
#include "tests/harness/test.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t child_signal, first_mask;

void test_prepare_process(void)
{
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, NULL, &first_mask);
}

struct test_process test_start_process(void (*body)(size_t), size_t number, const char *output)
{
    sigprocmask(SIG_BLOCK, &child_signal, NULL);
    fflush(stdout);
    pid_t child = fork();
    if (child < 0)
        FAIL("cannot fork: %m");
    if (child > 0)
        return (struct test_process){child, child};

    /* A group of its own, so that whatever the test starts can be ended with it. */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &first_mask, NULL);
    int file = open(output, O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (file < 0 || dup2(file, STDOUT_FILENO) < 0 || dup2(file, STDERR_FILENO) < 0)
        FAIL("cannot capture output: %m");
    close(file);
    body(number);
    _exit(0);
}

void test_await_processes(void)
{
    sigtimedwait(&child_signal, NULL, &(struct timespec){.tv_nsec = 250000000});
}

bool test_process_has_ended(struct test_process process, const char **fault)
{
    int status;
    if (waitpid((pid_t)process.id, &status, WNOHANG) != process.id)
        return false;
    *fault = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : status ? "failed" : NULL;
    return true;
}

void test_kill_process(struct test_process process)
{
    kill((pid_t)process.id, SIGKILL);
}

void test_release_process(struct test_process process)
{
    kill((pid_t)-process.group, SIGKILL);
}

void test_in_child(void (*body)(void))
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        body();
        _exit(TEST_CHILD_PASSED);
    }
    int status;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT(WIFEXITED(status) && WEXITSTATUS(status) == TEST_CHILD_PASSED);
}
