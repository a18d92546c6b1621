/* The locks of objects. One serves all objects of a kind, so that a fork can take it: a child could
 * never use an object whose own lock another thread had held. All are held only briefly. A thread
 * that holds one may take only those that follow it. */
#ifndef WEFT_RUNTIME_BASE_LOCKS_H
#define WEFT_RUNTIME_BASE_LOCKS_H

#include "runtime/os/sync.h"

#include <stdalign.h>

enum weft_lock_name {
    WEFT_PROGRAMS_LOCK,
    WEFT_COMMAND_BUFFERS_LOCK,
    WEFT_DEVICE_QUEUES_LOCK,
    WEFT_SEMAPHORES_LOCK,
    WEFT_USER_EVENTS_LOCK,
    WEFT_GL_ORIGINALS_LOCK,
    WEFT_ALLOCATIONS_LOCK,
    WEFT_MAPPINGS_LOCK,
    WEFT_HANDLES_LOCK,
    WEFT_STORAGE_LOCK,
    WEFT_DEBUGGERS_LOCK,
    WEFT_LOCK_COUNT,
};

extern struct weft_padded_lock {
    alignas(WEFT_CACHE_LINE) struct weft_lock lock;
} weft_locks[WEFT_LOCK_COUNT];

#define WEFT_LOCK_OF(kind) (&weft_locks[WEFT_##kind##_LOCK].lock)

#endif
