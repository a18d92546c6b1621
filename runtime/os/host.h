/* How much of the machine this process may use. */
#ifndef WEFT_RUNTIME_OS_HOST_H
#define WEFT_RUNTIME_OS_HOST_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

struct weft_cpu_mask {
    cpu_set_t sets[8]; /* Linux supports 8,192 CPUs */
};

/* The CPUs of the process, which are those of its main thread. */
bool weft_host_cpu_mask(struct weft_cpu_mask *mask);

/* UINT64_MAX where there is no limit. */
struct weft_allowance {
    uint64_t cpus;
    uint64_t memory_bytes;
};

/* The tightest limits of the process's control groups and their ancestors, v1 or v2. `membership`
 * is a file like /proc/self/cgroup, and `mounts` a folder like /sys/fs/cgroup. */
struct weft_allowance weft_cgroup_allowance(const char *membership, const char *mounts);

/* With the affinity mask and the machine's memory too. */
struct weft_allowance weft_host_allowance(void);

uint64_t weft_host_cache_bytes(void); /* of the last level */
unsigned weft_host_megahertz(void);   /* 0 if unknown */

#endif
