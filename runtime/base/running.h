/* Keeps the table of abi/running.h. Outside `weft run` there is none. */
#ifndef WEFT_RUNTIME_BASE_RUNNING_H
#define WEFT_RUNTIME_BASE_RUNNING_H

#include "abi/running.h"

/* Once, before there is a device. */
void weft_running_set_up(void);

/* Null if there is no table, or no room in it. */
struct weft_running *weft_running_begin(const char *kernel);

static inline void weft_running_end(struct weft_running *slot)
{
    if (slot)
        atomic_store_explicit(&slot->process, 0, memory_order_release);
}

#endif
