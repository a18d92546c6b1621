/* This process's libraries, threads and memory. */
#include "tests/harness/system.h"
#include "tests/harness/test.h"
#include "tests/harness/windows/wide.h"

#include <psapi.h>
#include <string.h>
#include <tlhelp32.h>
#include <xmmintrin.h>

void *test_open_library(const char *path)
{
    void *library = LoadLibraryW(test_widen(path));
    if (!library)
        FAIL("cannot load %s: error %lu", path, GetLastError());
    return library;
}

void *test_find_symbol(void *library, const char *name)
{
    return (void *)GetProcAddress(library, name);
}

void test_close_library(void *library)
{
    if (!FreeLibrary(library))
        FAIL("cannot unload a library: error %lu", GetLastError());
}

/* mingw-w64 10 does not declare it. */
WINBASEAPI HRESULT WINAPI GetThreadDescription(HANDLE thread, wchar_t **name);

static bool has_name(DWORD id, const char *prefix)
{
    HANDLE thread = OpenThread(THREAD_QUERY_LIMITED_INFORMATION, FALSE, id);
    if (!thread) /* it has ended */
        return false;
    wchar_t *name = NULL;
    bool matches = SUCCEEDED(GetThreadDescription(thread, &name)) &&
                   strncmp(test_narrow(name), prefix, strlen(prefix)) == 0;
    LocalFree(name);
    CloseHandle(thread);
    return matches;
}

size_t test_count_threads(const char *prefix)
{
    HANDLE threads = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 thread = {.dwSize = sizeof thread};
    if (!Thread32First(threads, &thread))
        FAIL("cannot list the threads: error %lu", GetLastError());
    size_t count = 0;
    do
        count += thread.th32OwnerProcessID == GetCurrentProcessId() &&
                 has_name(thread.th32ThreadID, prefix);
    while (Thread32Next(threads, &thread));
    CloseHandle(threads);
    return count;
}

size_t test_peak_bytes(void)
{
    PROCESS_MEMORY_COUNTERS usage;
    if (!GetProcessMemoryInfo(GetCurrentProcess(), &usage, sizeof usage))
        FAIL("cannot measure memory: error %lu", GetLastError());
    return usage.PeakWorkingSetSize;
}

void test_trap_division_by_zero(void)
{
    _mm_setcsr(_mm_getcsr() & ~_MM_MASK_DIV_ZERO);
}
