#include "runtime/os/fork.h"

#include <pthread.h>

uint32_t weft_fork_generation = 1;

static weft_fork_handler *handlers[WEFT_FORK_RANK_COUNT];

static void before(void)
{
    for (int rank = 0; rank < WEFT_FORK_RANK_COUNT; rank++)
        if (handlers[rank])
            handlers[rank](WEFT_BEFORE_FORK);
}

static void after(enum weft_fork_stage stage)
{
    for (int rank = WEFT_FORK_RANK_COUNT; rank-- > 0;)
        if (handlers[rank])
            handlers[rank](stage);
}

static void in_parent(void)
{
    after(WEFT_IN_PARENT);
}

static void in_child(void)
{
    weft_fork_generation++;
    after(WEFT_IN_CHILD);
}

__attribute__((constructor)) static void register_handlers(void)
{
    pthread_atfork(before, in_parent, in_child);
}

void weft_watch_forks(enum weft_fork_rank rank, weft_fork_handler *handler)
{
    handlers[rank] = handler;
}
