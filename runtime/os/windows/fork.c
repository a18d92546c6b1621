/* Windows has no fork. */
#include "runtime/os/fork.h"

uint32_t weft_fork_generation = 1;

void weft_watch_forks(enum weft_fork_rank rank, weft_fork_handler *handler)
{
    (void)rank, (void)handler;
}
