/* For host.c and its tests. */
#ifndef WEFT_RUNTIME_OS_LINUX_CGROUPS_H
#define WEFT_RUNTIME_OS_LINUX_CGROUPS_H

#include "runtime/os/host.h"

/* The tightest limits of the process's control groups and their ancestors, v1 or v2. `membership`
 * is a file like /proc/self/cgroup, and `mounts` a folder like /sys/fs/cgroup. */
struct weft_allowance weft_cgroup_allowance(const char *membership, const char *mounts);

#endif
