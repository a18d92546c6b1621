#include "runtime/os/counter.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* Good outcomes count in the low half, and bad ones in the high. */
#define GOOD UINT64_C(1)
#define BAD (UINT64_C(1) << 32)

weft_file weft_counter_new(void)
{
    return eventfd(0, EFD_CLOEXEC);
}

weft_file weft_counter_duplicate(weft_file counter)
{
    return fcntl((int)counter, F_DUPFD_CLOEXEC, 0);
}

bool weft_is_counter(weft_file file)
{
    char link[48], target[32] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%td", file);
    return readlink(link, target, sizeof target - 1) > 0 && !strcmp(target, "anon_inode:[eventfd]");
}

static bool is_positive_within(weft_file counter, int timeout_ms)
{
    struct pollfd wanted = {.fd = (int)counter, .events = POLLIN};
    return poll(&wanted, 1, timeout_ms) > 0 && wanted.revents & POLLIN;
}

bool weft_counter_is_positive(weft_file counter)
{
    return is_positive_within(counter, 0);
}

bool weft_counter_add(weft_file counter, bool is_good)
{
    return eventfd_write((int)counter, is_good ? GOOD : BAD) == 0;
}

bool weft_counter_take(weft_file counter, bool *is_good)
{
    eventfd_t taken;
    while (eventfd_read((int)counter, &taken) != 0) {
        if (errno != EINTR && errno != EAGAIN)
            return false;
        is_positive_within(counter, -1); /* its maker may have asked that reads never block */
    }
    *is_good = taken % BAD != 0;
    eventfd_t rest = taken - (*is_good ? GOOD : BAD);
    return !rest || eventfd_write((int)counter, rest) == 0;
}
