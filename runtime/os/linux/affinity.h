/* The CPUs that the process may use. */
#ifndef WEFT_RUNTIME_OS_LINUX_AFFINITY_H
#define WEFT_RUNTIME_OS_LINUX_AFFINITY_H

#include <sched.h>

struct weft_cpu_mask {
    cpu_set_t sets[8]; /* Linux supports 8,192 CPUs */
};

/* As they were when Weft first asked: a thread that later ties itself to one CPU says nothing about
 * the process. Null if the system does not tell. */
const struct weft_cpu_mask *weft_process_cpus(void);

#endif
