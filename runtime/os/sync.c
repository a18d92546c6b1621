#include "runtime/os/sync.h"

#include "runtime/os/fork.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define NS_PER_SECOND UINT64_C(1000000000)

enum { SPINS_PER_CLOCK_READ = 16, LOCK_SPINS = 100 };

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb"); /* `yield` takes no time on most cores */
#endif
}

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

bool weft_spin_on(_Atomic uint32_t *word, uint32_t value, uint64_t timeout_ns)
{
    for (uint64_t deadline = 0;;) {
        for (int i = 0; i < SPINS_PER_CLOCK_READ; i++) {
            if (atomic_load_explicit(word, memory_order_acquire) != value)
                return true;
            relax();
        }
        uint64_t now = weft_now_ns();
        if (!deadline)
            deadline = now + timeout_ns;
        if (now >= deadline)
            return false;
    }
}

uint64_t weft_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

uint64_t weft_clock_resolution_ns(void)
{
    struct timespec resolution;
    clock_getres(CLOCK_MONOTONIC, &resolution);
    return (uint64_t)resolution.tv_nsec;
}

/* Drepper, "Futexes Are Tricky", with a short spin first. */
void weft_lock_contended(struct weft_lock *lock)
{
    for (int i = 0; i < LOCK_SPINS; i++) {
        uint32_t state = atomic_load_explicit(&lock->state, memory_order_relaxed);
        if (state == 0 && atomic_compare_exchange_weak_explicit(
                              &lock->state, &state, 1, memory_order_acquire, memory_order_relaxed))
            return;
        relax();
    }
    while (atomic_exchange_explicit(&lock->state, 2, memory_order_acquire) != 0)
        weft_sleep_on(&lock->state, 2, WEFT_FOREVER);
}

void weft_once_slowly(struct weft_once *once, void (*function)(void))
{
    for (uint32_t state; (state = once->state) != WEFT_ONCE_DONE;) {
        if (state == weft_fork_generation) {
            weft_sleep_on(&once->state, state, WEFT_FOREVER);
        } else if (atomic_compare_exchange_strong(&once->state, &state, weft_fork_generation)) {
            function();
            once->state = WEFT_ONCE_DONE;
            weft_wake(&once->state, INT_MAX);
        }
    }
}
