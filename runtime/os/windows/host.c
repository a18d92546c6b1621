#include "runtime/os/host.h"

#include "runtime/os/windows/groups.h"

#include <stdlib.h>

#define USUAL_CACHE_BYTES (UINT64_C(4) << 20)

static void tighten(uint64_t *limit, uint64_t bound)
{
    if (bound && bound < *limit)
        *limit = bound;
}

/* Containers set their limits through the process's job. */
static void obey_job(struct weft_allowance *allowance)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &limits, sizeof limits,
                              NULL);
    if (limits.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_PROCESS_MEMORY)
        tighten(&allowance->memory_bytes, limits.ProcessMemoryLimit);
    if (limits.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY)
        tighten(&allowance->memory_bytes, limits.JobMemoryLimit);

    const uint64_t whole_machine = 10000;
    JOBOBJECT_CPU_RATE_CONTROL_INFORMATION rate = {0};
    QueryInformationJobObject(NULL, JobObjectCpuRateControlInformation, &rate, sizeof rate, NULL);
    uint64_t share = (uint64_t)rate.CpuRate * GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    if (rate.ControlFlags & JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP)
        tighten(&allowance->cpus, (share + whole_machine - 1) / whole_machine);
}

struct weft_allowance weft_host_allowance(void)
{
    struct weft_allowance allowance = {weft_process_cpu_count(), UINT64_MAX};
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    if (GlobalMemoryStatusEx(&memory))
        tighten(&allowance.memory_bytes, memory.ullTotalPhys);
    obey_job(&allowance);
    return allowance;
}

static uint64_t largest_cache(void)
{
    DWORD size = 0;
    GetLogicalProcessorInformation(NULL, &size);
    SYSTEM_LOGICAL_PROCESSOR_INFORMATION *parts = malloc(size);
    uint64_t bytes = 0;
    if (parts && GetLogicalProcessorInformation(parts, &size))
        for (size_t i = 0; i < size / sizeof *parts; i++)
            if (parts[i].Relationship == RelationCache && parts[i].Cache.Size > bytes)
                bytes = parts[i].Cache.Size;
    free(parts);
    return bytes ? bytes : USUAL_CACHE_BYTES;
}

uint64_t weft_host_cache_bytes(void)
{
    static _Atomic uint64_t known;
    if (!known)
        known = largest_cache();
    return known;
}

unsigned weft_host_megahertz(void)
{
    DWORD megahertz = 0, size = sizeof megahertz;
    RegGetValueW(HKEY_LOCAL_MACHINE, L"HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0", L"~MHz",
                 RRF_RT_REG_DWORD, NULL, &megahertz, &size);
    return megahertz;
}

/* They take a privilege that no account has by default. */
bool weft_host_has_huge_pages(void)
{
    return false;
}

uint64_t weft_host_cpu_capabilities(void)
{
    return 0;
}
