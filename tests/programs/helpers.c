#include "tests/programs/helpers.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

cl_int result_of(cl_kernel kernel)
{
    cl_int result[1] = {-1};
    TEST_RUN(kernel, RANGE_1D(1, 0), ARG_ARRAY(result));
    return result[0];
}

cl_int result_of_program(cl_program program)
{
    cl_kernel kernel = test_kernel_named(program, "k");
    cl_int result = result_of(kernel);
    EXPECT_CL(clReleaseKernel(kernel));
    return result;
}

cl_int result_of_source(const char *source, const char *options)
{
    return result_of_program(test_build(source, options));
}

cl_int try_enqueue(cl_kernel kernel, struct test_range range)
{
    return clEnqueueNDRangeKernel(test_queue(), kernel, range.dimensions, range.offset,
                                  range.global, range.local[0] ? range.local : NULL, 0, NULL, NULL);
}

void capture(int stream)
{
    fflush(NULL);
    int file = open(test_format("stream-%d", stream), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    EXPECT_EQ(dup2(file, stream), stream);
    close(file);
}

char *captured(int stream)
{
    return test_read_file(test_format("stream-%d", stream), NULL);
}

size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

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

void pause_briefly(void)
{
    usleep(2000);
}
