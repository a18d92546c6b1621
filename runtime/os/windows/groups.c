#include "runtime/os/windows/groups.h"

#include "runtime/os/sync.h"

static unsigned cpu_count;
static WORD group_count = 1; /* that this process uses */

static void count_cpus(void)
{
    /* Both masks are 0 if the process has threads in several groups. */
    DWORD_PTR process = 0, system = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &process, &system);
    if (process != system) {
        cpu_count = (unsigned)__builtin_popcountll(process);
        return;
    }
    cpu_count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    group_count = GetActiveProcessorGroupCount();
}

unsigned weft_process_cpu_count(void)
{
    static struct weft_once once;
    weft_once(&once, count_cpus);
    return cpu_count ? cpu_count : 1;
}

void weft_spread_thread(HANDLE thread)
{
    static _Atomic unsigned started;
    unsigned cpu = started++ % weft_process_cpu_count();
    for (WORD group = 0; group_count > 1 && group < group_count; group++) {
        unsigned size = GetActiveProcessorCount(group);
        if (cpu < size) {
            GROUP_AFFINITY affinity = {.Mask = ~(KAFFINITY)0 >> (64 - size), .Group = group};
            SetThreadGroupAffinity(thread, &affinity, NULL);
            return;
        }
        cpu -= size;
    }
}
