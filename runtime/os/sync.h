/* Locks, sleeping and time, with no system call unless a thread must sleep or be woken. */
#ifndef WEFT_RUNTIME_OS_SYNC_H
#define WEFT_RUNTIME_OS_SYNC_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Two lines of 64 bytes, which x86 fetches in pairs and some AArch64 cores make one. */
#define WEFT_CACHE_LINE 128
#define WEFT_FOREVER UINT64_MAX

/* For short stretches. All zero is unlocked, and it needs no destroying. */
struct weft_lock {
    _Atomic uint32_t state; /* 0 free, 1 held, 2 held and perhaps slept on */
};

/* Sleeps while *word is `value`, for `timeout_ns` at most. May return early. */
void weft_sleep_on(_Atomic uint32_t *word, uint32_t value, uint64_t timeout_ns);
void weft_wake(_Atomic uint32_t *word, int thread_count);
/* Spins while *word is `value`, for `timeout_ns` at most, and says whether it changed. */
bool weft_spin_on(_Atomic uint32_t *word, uint32_t value, uint64_t timeout_ns);

/* The clock of profiling and of the device's timer. */
uint64_t weft_now_ns(void);
uint64_t weft_clock_resolution_ns(void);
/* What all threads of the process have used. */
uint64_t weft_process_cpu_ns(void);

/* All zero has not run. If a thread is in the middle of it when another forks, the child runs the
 * function again. */
struct weft_once {
    _Atomic uint32_t state; /* WEFT_ONCE_DONE, or the fork generation of the thread that runs it */
};

#define WEFT_ONCE_DONE UINT32_MAX

void weft_once_slowly(struct weft_once *once, void (*function)(void));

static inline void weft_once(struct weft_once *once, void (*function)(void))
{
    if (atomic_load_explicit(&once->state, memory_order_acquire) != WEFT_ONCE_DONE)
        weft_once_slowly(once, function);
}

void weft_lock_contended(struct weft_lock *lock);

static inline void weft_lock(struct weft_lock *lock)
{
    uint32_t state = 0;
    if (!atomic_compare_exchange_strong_explicit(&lock->state, &state, 1, memory_order_acquire,
                                                 memory_order_relaxed))
        weft_lock_contended(lock);
}

static inline void weft_unlock(struct weft_lock *lock)
{
    if (atomic_exchange_explicit(&lock->state, 0, memory_order_release) == 2)
        weft_wake(&lock->state, 1);
}

#endif
