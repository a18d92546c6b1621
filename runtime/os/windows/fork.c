/* Windows has no fork, but its exit is like one: it ends every other thread, and then runs the
 * destructors of the DLLs, which may go on using OpenCL. */
#include "runtime/os/windows/fork.h"

#include "runtime/os/fork.h"

uint32_t weft_fork_generation = 1;
bool weft_is_last_thread;

static weft_fork_handler *handlers[WEFT_FORK_RANK_COUNT];

void weft_watch_forks(enum weft_fork_rank rank, weft_fork_handler *handler)
{
    handlers[rank] = handler;
}

/* The library is pinned, so this runs only at exit. The priority puts it after our other ones. */
__attribute__((destructor(101))) static void forget_threads(void)
{
    weft_is_last_thread = true;
    weft_fork_generation++;
    for (int rank = WEFT_FORK_RANK_COUNT; rank-- > 0;)
        if (handlers[rank])
            handlers[rank](WEFT_IN_CHILD);
}
