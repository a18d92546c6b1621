#include "runtime/os/fork.h"

#include <pthread.h>

uint32_t weft_fork_generation = 1;

static void tell_all(enum weft_fork_stage stage)
{
    weft_dispatchers_at_fork(stage);
    weft_events_at_fork(stage);
    weft_storage_at_fork(stage);
    weft_pool_at_fork(stage);
}

static void before(void)
{
    tell_all(WEFT_BEFORE_FORK);
}

static void in_parent(void)
{
    tell_all(WEFT_IN_PARENT);
}

static void in_child(void)
{
    weft_fork_generation++;
    tell_all(WEFT_IN_CHILD);
}

void weft_watch_forks(void)
{
    pthread_atfork(before, in_parent, in_child);
}
