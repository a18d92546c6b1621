#include "tests/generator/workers.h"

#include <err.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORKERS = 32 };

struct worker {
    const char *settings;
    pid_t process; /* 0 while it is not running */
    int socket;    /* a byte one way asks for an attempt, and a byte back says that it is over */
};

static struct worker workers[MAX_WORKERS];
static int time_limit_ms;
static struct {
    struct verdict verdict;
    struct trial trial;
} *shared;

struct trial *workers_open(unsigned time_limit_seconds)
{
    time_limit_ms = (int)time_limit_seconds * 1000;
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        err(2, "cannot map memory");
    return &shared->trial;
}

static void start(struct worker *worker)
{
    int ends[2];
    fflush(NULL);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        (worker->process = fork()) < 0)
        err(2, "cannot start a worker");
    bool is_worker = worker->process == 0;
    close(ends[!is_worker]);
    worker->socket = ends[is_worker];
    if (!is_worker)
        return;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    apply_settings(worker->settings);
    for (char byte; read(worker->socket, &byte, 1) == 1;) {
        attempt(&shared->trial, &shared->verdict);
        send(worker->socket, &byte, 1, MSG_NOSIGNAL);
    }
    _exit(0);
}

static int stop(struct worker *worker)
{
    int status = 0;
    kill(worker->process, SIGKILL);
    waitpid(worker->process, &status, 0);
    close(worker->socket);
    worker->process = 0;
    return status;
}

static struct worker *find(const char *settings)
{
    for (struct worker *worker = workers; worker < workers + MAX_WORKERS; worker++)
        if (settings && worker->settings ? !strcmp(worker->settings, settings)
                                         : settings == worker->settings)
            return worker;
    return NULL;
}

void workers_forget(const char *settings)
{
    struct worker *worker = find(settings);
    if (worker && worker->process)
        stop(worker);
    if (worker)
        worker->settings = NULL;
}

const struct verdict *workers_try(const char *settings)
{
    struct worker *worker = find(settings);
    if (!worker && !(worker = find(NULL)))
        errx(2, "too many choices of settings");
    worker->settings = settings;
    if (!worker->process)
        start(worker);

    char byte = 0;
    send(worker->socket, &byte, 1, MSG_NOSIGNAL);
    bool in_time = poll(&(struct pollfd){worker->socket, POLLIN, 0}, 1, time_limit_ms) != 0;
    struct verdict *verdict = &shared->verdict;
    if (in_time && read(worker->socket, &byte, 1) == 1)
        return verdict;

    int status = stop(worker);
    verdict->outcome = in_time ? CRASHED : TIMED_OUT;
    snprintf(verdict->message, sizeof verdict->message, "%s",
             !in_time              ? "out of time"
             : WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                   : "the process exited");
    return verdict;
}

void workers_close(void)
{
    for (struct worker *worker = workers; worker < workers + MAX_WORKERS; worker++)
        if (worker->process)
            stop(worker);
    munmap(shared, sizeof *shared);
}
