/* Sleeping, waking and the clock. */
#include "runtime/os/sync.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define NS_PER_SECOND UINT64_C(1000000000)

void weft_sleep_on(_Atomic uint32_t *word, uint32_t value, uint64_t timeout_ns)
{
    struct timespec timeout = {(time_t)(timeout_ns / NS_PER_SECOND),
                               (long)(timeout_ns % NS_PER_SECOND)};
    int saved_errno = errno;
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value,
            timeout_ns == WEFT_FOREVER ? NULL : &timeout);
    errno = saved_errno;
}

void weft_wake(_Atomic uint32_t *word, int thread_count)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, thread_count);
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

uint64_t weft_now_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t weft_process_cpu_ns(void)
{
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

uint64_t weft_clock_resolution_ns(void)
{
    struct timespec resolution;
    clock_getres(CLOCK_MONOTONIC, &resolution);
    return (uint64_t)resolution.tv_nsec;
}
