#include "runtime/base/locks.h"

#include "runtime/os/fork.h"

struct weft_padded_lock weft_locks[WEFT_LOCK_COUNT];

static void at_fork(enum weft_fork_stage stage)
{
    for (int i = 0; i < WEFT_LOCK_COUNT; i++)
        weft_hold_across_fork(&weft_locks[i].lock, stage);
}

WEFT_AT_FORK(WEFT_FORK_OBJECTS, at_fork)
