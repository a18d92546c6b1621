/* Windows has its CPUs in groups of 64 at most. Before Windows 11 a process's threads all start in
 * one, and only a thread that asks can run in another. */
#ifndef WEFT_RUNTIME_OS_WINDOWS_GROUPS_H
#define WEFT_RUNTIME_OS_WINDOWS_GROUPS_H

#include <windows.h>

/* In all groups, unless someone has kept the process to some CPUs of its own. */
unsigned weft_process_cpu_count(void);
/* Gives each group new threads in proportion to its CPUs. */
void weft_spread_thread(HANDLE thread);

#endif
