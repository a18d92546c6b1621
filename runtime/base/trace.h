/* The timeline that WEFT_TRACE and the profiler ask for:
 *
 *     uint64_t began = weft_trace_begin();
 *     ... the work ...
 *     if (began)
 *         weft_trace(began, "kernel", name, "\"items\":%zu", items);
 */
#ifndef WEFT_RUNTIME_BASE_TRACE_H
#define WEFT_RUNTIME_BASE_TRACE_H

#include "runtime/os/sync.h"

extern bool weft_is_tracing;

/* Once, before there is a device. */
void weft_trace_set_up(void);

static inline uint64_t weft_trace_begin(void)
{
    return __builtin_expect(weft_is_tracing, false) ? weft_now_ns() : 0;
}

/* Records what this thread has done since `began`. `details` gives members of a JSON object. */
__attribute__((cold, format(printf, 4, 5))) void
weft_trace(uint64_t began, const char *category, const char *name, const char *details, ...);

#endif
