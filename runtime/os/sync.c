#include "runtime/os/sync.h"

#include "runtime/os/fork.h"

#include <limits.h>

enum { SPINS_PER_CLOCK_READ = 16, LOCK_SPINS = 100 };

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb"); /* `yield` takes no time on most cores */
#endif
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
