/* Finds the compiler processes among this process's children. */
#include "tests/programs/compilers.h"

#include "tests/harness/test.h"

#include <windows.h>
/* It needs windows.h first. */
#include <tlhelp32.h>

size_t find_compilers(pid_t *compilers, size_t capacity)
{
    HANDLE processes = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W process = {.dwSize = sizeof process};
    if (!Process32FirstW(processes, &process))
        FAIL("cannot list the processes: error %lu", GetLastError());
    size_t count = 0;
    do {
        if (process.th32ParentProcessID != GetCurrentProcessId() ||
            !wcsstr(process.szExeFile, L"compiler") || !is_running(process.th32ProcessID))
            continue;
        if (count < capacity)
            compilers[count] = process.th32ProcessID;
        count++;
    } while (Process32NextW(processes, &process));
    CloseHandle(processes);
    return count;
}

bool is_running(pid_t process)
{
    HANDLE handle = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)process);
    if (!handle)
        return false;
    bool runs = WaitForSingleObject(handle, 0) == WAIT_TIMEOUT;
    CloseHandle(handle);
    return runs;
}

/* The handle stays open, so that no later process gets the number. */
void kill_process(pid_t process)
{
    EXPECT(TerminateProcess(OpenProcess(PROCESS_TERMINATE, FALSE, (DWORD)process), 1));
}
