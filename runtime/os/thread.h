/* The driver's own threads, and what it must know of the application's. */
#ifndef WEFT_RUNTIME_OS_THREAD_H
#define WEFT_RUNTIME_OS_THREAD_H

#include <stdbool.h>
#include <stdint.h>

/* Starts a detached thread that takes none of the application's signals and keeps to the process's
 * CPUs. `name` has 15 letters at most. Fails if the system allows no more threads. */
bool weft_thread_start(const char *name, void *(*main)(void *), void *argument);

/* Lets another thread have this CPU, if one is ready. */
void weft_thread_yield(void);

/* The system's number for this thread. */
unsigned weft_thread_id(void);

/* Whether every other thread of the process sleeps until one of its threads wakes it. If so,
 * nothing happens unless this thread acts. False if the system does not say. */
bool weft_other_threads_are_parked(void);

/* A pointer for each thread, null at first. `destroy` gets it when its thread ends. */
typedef uintptr_t weft_thread_key;
bool weft_thread_key_new(weft_thread_key *key, void (*destroy)(void *value));
void *weft_thread_value(weft_thread_key key);
bool weft_thread_set_value(weft_thread_key key, void *value);

/* The stack that the system gave this thread; both 0 if unknown. A coroutine runs on another. */
struct weft_stack_bounds {
    uintptr_t low, high;
};

struct weft_stack_bounds weft_thread_stack(void);

/* A garbage collector stops a thread with a signal, and scans from its stack pointer to the base of
 * its stack. So a thread must not be stopped while it is on a stack of ours. These hold such
 * signals back and let them in again; those that end a process still arrive. */
struct weft_signal_mask {
    uint64_t words[16];
};

void weft_defer_collectors(struct weft_signal_mask *saved);
void weft_admit_collectors(const struct weft_signal_mask *saved);

/* Calls `body`. Meanwhile *escape lets this thread leave it at once, even from inside a kernel. */
struct weft_escape;
void weft_try(void (*body)(void *state), void *state, struct weft_escape **escape);
_Noreturn void weft_escape(struct weft_escape *escape);

#endif
