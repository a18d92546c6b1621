#undef _FORTIFY_SOURCE /* which refuses a longjmp from one stack to another */

#include "runtime/os/thread.h"

#include "runtime/os/linux/affinity.h"

#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool create(const char *name, void *(*main)(void *), void *argument, bool set_affinity)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes))
        return false;
    /* The thread that happens to start it may have been tied to one CPU. */
    const struct weft_cpu_mask *mask = set_affinity ? weft_process_cpus() : NULL;
    if (mask)
        pthread_attr_setaffinity_np(&attributes, sizeof mask->sets, mask->sets);

    pthread_t thread;
    bool started = !pthread_create(&thread, &attributes, main, argument);
    pthread_attr_destroy(&attributes);
    if (started) {
        pthread_setname_np(thread, name);
        pthread_detach(thread);
    }
    return started;
}

bool weft_thread_start(const char *name, void *(*main)(void *), void *argument)
{
    /* Blocking a signal that the thread causes itself would bypass the application's handler. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked, saved;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);

    pthread_sigmask(SIG_SETMASK, &blocked, &saved);
    /* Some sandboxes forbid setting the affinity. */
    bool started = create(name, main, argument, true) || create(name, main, argument, false);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return started;
}

void weft_thread_yield(void)
{
    sched_yield();
}

unsigned weft_thread_id(void)
{
    return (unsigned)syscall(SYS_gettid);
}

bool weft_thread_key_new(weft_thread_key *key, void (*destroy)(void *value))
{
    pthread_key_t made;
    if (pthread_key_create(&made, destroy) != 0)
        return false;
    *key = made;
    return true;
}

void *weft_thread_value(weft_thread_key key)
{
    return pthread_getspecific((pthread_key_t)key);
}

bool weft_thread_set_value(weft_thread_key key, void *value)
{
    return pthread_setspecific((pthread_key_t)key, value) == 0;
}

/* For the main thread, pthread_getattr_np would parse all of /proc/self/maps. The program's name
 * lies within a page or two of the top of that thread's stack. */
static struct weft_stack_bounds main_stack(void)
{
    enum { USUAL_BYTES = 8 << 20 };
    struct rlimit limit;
    uintptr_t name = getauxval(AT_EXECFN), above = 2 * (uintptr_t)getpagesize();
    if (!name || getrlimit(RLIMIT_STACK, &limit) != 0)
        return (struct weft_stack_bounds){0};
    uintptr_t bytes = limit.rlim_cur < USUAL_BYTES ? limit.rlim_cur : USUAL_BYTES;
    return (struct weft_stack_bounds){name + above - bytes, name};
}

struct weft_stack_bounds weft_thread_stack(void)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    struct weft_stack_bounds bounds = main_stack();
    if (bounds.low <= here && here < bounds.high)
        return bounds;
    pthread_attr_t attributes;
    void *low = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
    }
    return (struct weft_stack_bounds){(uintptr_t)low, (uintptr_t)low + size};
}

_Static_assert(sizeof(struct weft_signal_mask) >= sizeof(sigset_t), "a mask holds a sigset_t");

void weft_defer_collectors(struct weft_signal_mask *saved)
{
    static const int used[] = {SIGPWR, SIGXCPU, SIGXFSZ, SIGUSR1, SIGUSR2, SIGURG, SIGVTALRM};
    sigset_t blocked;
    sigemptyset(&blocked);
    for (size_t i = 0; i < sizeof used / sizeof *used; i++)
        sigaddset(&blocked, used[i]);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        sigaddset(&blocked, number);
    pthread_sigmask(SIG_BLOCK, &blocked, (sigset_t *)saved);
}

void weft_admit_collectors(const struct weft_signal_mask *saved)
{
    pthread_sigmask(SIG_SETMASK, (const sigset_t *)saved, NULL);
}

struct weft_escape {
    sigjmp_buf state; /* with the signal mask, which a kernel that is left does not put back */
};

void weft_try(void (*body)(void *state), void *state, struct weft_escape **escape)
{
    struct weft_escape here;
    *escape = &here;
    if (sigsetjmp(here.state, true) == 0)
        body(state);
    *escape = NULL;
}

void weft_escape(struct weft_escape *escape)
{
    siglongjmp(escape->state, 1);
}
