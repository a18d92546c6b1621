/* Sleeping, waking and the clock. */
#include "runtime/os/sync.h"

#include <limits.h>
#include <windows.h>

#define NS_PER_SECOND UINT64_C(1000000000)

enum { NS_PER_MILLISECOND = 1000000, NS_PER_FILE_TIME = 100, USUAL_TICK_MILLISECONDS = 16 };

typedef UINT WINAPI period_function(UINT milliseconds);
static period_function *begin_period, *end_period;

/* kernel32 has these too, and linking them would load all of winmm. */
__attribute__((constructor)) static void find_period_functions(void)
{
    HMODULE kernel = GetModuleHandleW(L"kernel32");
    begin_period = (void *)GetProcAddress(kernel, "timeBeginPeriod");
    end_period = (void *)GetProcAddress(kernel, "timeEndPeriod");
}

void weft_sleep_on(_Atomic uint32_t *word, uint32_t value, uint64_t timeout_ns)
{
    uint64_t milliseconds = timeout_ns / NS_PER_MILLISECOND + (timeout_ns % NS_PER_MILLISECOND > 0);
    bool needs_fine_timer = milliseconds < USUAL_TICK_MILLISECONDS && begin_period && end_period;
    if (needs_fine_timer)
        begin_period(1);
    WaitOnAddress((void *)word, &value, sizeof value,
                  milliseconds < INFINITE ? (DWORD)milliseconds : INFINITE);
    if (needs_fine_timer)
        end_period(1);
}

void weft_wake(_Atomic uint32_t *word, int thread_count)
{
    if (thread_count == INT_MAX)
        WakeByAddressAll((void *)word);
    else
        while (thread_count-- > 0)
            WakeByAddressSingle((void *)word);
}

static uint64_t ticks_per_second(void)
{
    static _Atomic uint64_t known;
    LARGE_INTEGER frequency;
    if (!known && QueryPerformanceFrequency(&frequency))
        known = (uint64_t)frequency.QuadPart;
    return known;
}

uint64_t weft_now_ns(void)
{
    LARGE_INTEGER counter;
    QueryPerformanceCounter(&counter);
    uint64_t ticks = (uint64_t)counter.QuadPart, frequency = ticks_per_second();
    return ticks / frequency * NS_PER_SECOND + ticks % frequency * NS_PER_SECOND / frequency;
}

uint64_t weft_clock_resolution_ns(void)
{
    return (NS_PER_SECOND - 1) / ticks_per_second() + 1;
}

static uint64_t in_ns(FILETIME time)
{
    return ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * NS_PER_FILE_TIME;
}

uint64_t weft_process_cpu_ns(void)
{
    FILETIME created, ended, kernel, user;
    return GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user)
               ? in_ns(kernel) + in_ns(user)
               : 0;
}
