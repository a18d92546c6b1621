#include "compiler/os/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

static void exit_if_abandoned(int signal)
{
    (void)signal;
    int saved = errno;
    struct pollfd socket = {.fd = STDIN_FILENO};
    if (poll(&socket, 1, 0) == 1 && socket.revents & POLLHUP)
        _exit(0);
    errno = saved;
}

int weft_connect(void)
{
    static const int ignored[] = {SIGINT, SIGQUIT, SIGHUP, SIGPIPE, SIGXFSZ, SIGUSR1, SIGUSR2};
    for (size_t i = 0; i < sizeof ignored / sizeof ignored[0]; i++)
        signal(ignored[i], SIG_IGN);
    sigaction(SIGIO, &(struct sigaction){.sa_handler = exit_if_abandoned, .sa_flags = SA_RESTART},
              NULL);
    fcntl(STDIN_FILENO, F_SETOWN, getpid());
    fcntl(STDIN_FILENO, F_SETFL, O_ASYNC);
    return STDIN_FILENO;
}

bool weft_await_bytes(int milliseconds)
{
    struct pollfd socket = {.fd = STDIN_FILENO, .events = POLLIN};
    int ready;
    while ((ready = poll(&socket, 1, milliseconds)) < 0 && errno == EINTR)
        continue;
    return ready == 1;
}

void weft_send_last_bytes(const void *bytes, size_t size)
{
    /* The library answers by closing the socket. That signal's handler would exit inside the exit
     * that follows, which deadlocks under AddressSanitizer. */
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    send(STDIN_FILENO, bytes, size, MSG_NOSIGNAL);
}

const char *weft_own_program(void)
{
    return "/proc/self/exe";
}

void weft_make_output_binary(void)
{
}
