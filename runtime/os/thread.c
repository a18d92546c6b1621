#include "runtime/os/thread.h"

#include "runtime/os/host.h"

#include <pthread.h>
#include <signal.h>

static bool create(const char *name, void *(*main)(void *), void *argument, bool set_affinity)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes))
        return false;
    /* The thread that happens to start it may have been tied to one CPU. */
    struct weft_cpu_mask mask;
    if (set_affinity && weft_host_cpu_mask(&mask))
        pthread_attr_setaffinity_np(&attributes, sizeof mask.sets, mask.sets);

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
