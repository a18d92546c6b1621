/* Each thread has a timer on its own CPU clock. That never fires while the thread sleeps, so the
 * application's system calls are not interrupted. Linux looks at such timers only at its tick, and
 * says how many periods have passed. */
#include "runtime/os/sampler.h"

#include "runtime/os/thread.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

/* Applications have their own uses for SIGPROF and the real-time signals, and none for this. */
#define SAMPLE_SIGNAL SIGSTKFLT

/* The period then doubles, so that a long run leaves few samples. */
enum { FIRST_PERIOD_NS = 2000000, SAMPLES_PER_PERIOD = 8192, NS_PER_SECOND = 1000000000 };

struct thread_timer {
    timer_t timer;
    pid_t process; /* a child has none of its parent's timers */
    uint64_t period_ns, samples;
};

static weft_sample_handler *handle_sample;
static weft_thread_key key;

static void set_period(struct thread_timer *timer, uint64_t ns)
{
    const struct timespec period = {(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
    timer->period_ns = ns;
    timer_settime(timer->timer, 0, &(struct itimerspec){period, period}, NULL);
}

static void take_sample(int signal, siginfo_t *cause, void *context)
{
    (void)signal;
    const mcontext_t *registers = &((const ucontext_t *)context)->uc_mcontext;
#ifdef __x86_64__
    uintptr_t address = (uintptr_t)registers->gregs[REG_RIP];
#else
    uintptr_t address = registers->pc;
#endif
    if (cause->si_code != SI_TIMER)
        return;
    int saved = errno;
    struct thread_timer *timer = cause->si_value.sival_ptr;
    handle_sample(address, (UINT64_C(1) + cause->si_overrun) * timer->period_ns);
    if (++timer->samples % SAMPLES_PER_PERIOD == 0)
        set_period(timer, 2 * timer->period_ns);
    errno = saved;
}

static void stop_timer(void *value)
{
    struct thread_timer *timer = value;
    if (timer && timer->process == getpid())
        timer_delete(timer->timer);
    free(timer);
}

bool weft_sampler_start(weft_sample_handler *handler)
{
    handle_sample = handler;
    struct sigaction action = {.sa_sigaction = take_sample,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    return weft_thread_key_new(&key, stop_timer) && sigaction(SAMPLE_SIGNAL, &action, NULL) == 0;
}

void weft_sample_this_thread(void)
{
    stop_timer(weft_thread_value(key));
    struct thread_timer *timer = calloc(1, sizeof *timer);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = SAMPLE_SIGNAL,
                             .sigev_value.sival_ptr = timer};
    event._sigev_un._tid = (pid_t)weft_thread_id();
    if (!weft_thread_set_value(key, timer)) {
        free(timer);
        return;
    }
    if (!timer || timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer->timer) != 0)
        return;
    timer->process = getpid();
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SAMPLE_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    set_period(timer, FIRST_PERIOD_NS);
}
