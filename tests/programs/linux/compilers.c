/* Finds the compiler processes at the other end of this process's sockets. */
#include "tests/programs/compilers.h"

#include "tests/harness/support.h"

#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* The kernel names the sender of unread bytes, and a compiler answers a request of no kind. */
static pid_t ask_who_is_there(int socket)
{
    static const uint32_t empty_request[] = {0x74666577, 0};
    int on = 1;
    if (setsockopt(socket, SOL_SOCKET, SO_PASSCRED, &on, sizeof on) != 0 ||
        send(socket, empty_request, sizeof empty_request, MSG_NOSIGNAL) < 0)
        return 0;
    char reply[4096];
    union {
        struct cmsghdr header;
        char room[CMSG_SPACE(sizeof(struct ucred))];
    } control;
    struct msghdr message = {.msg_iov = &(struct iovec){reply, sizeof reply},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    if (recvmsg(socket, &message, 0) <= 0)
        return 0;
    struct ucred sender;
    memcpy(&sender, CMSG_DATA(&control.header), sizeof sender);
    return sender.pid;
}

static bool is_own_socket_pair(int file)
{
    struct ucred maker;
    socklen_t size = sizeof maker;
    return getsockopt(file, SOL_SOCKET, SO_PEERCRED, &maker, &size) == 0 && maker.pid == getpid();
}

size_t find_compilers(pid_t *compilers, size_t capacity)
{
    size_t count = 0;
    for (int file = 0; file < 256; file++) {
        pid_t process = is_own_socket_pair(file) ? ask_who_is_there(file) : 0;
        if (process && count < capacity)
            compilers[count] = process;
        count += process != 0;
    }
    return count;
}

/* One that has exited has no program, even if nobody has reaped it. */
bool is_running(pid_t process)
{
    return access(test_format("/proc/%d/exe", process), F_OK) == 0;
}

void kill_process(pid_t process)
{
    kill(process, SIGKILL);
}
