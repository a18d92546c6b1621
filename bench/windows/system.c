/* With no fork, the child starts afresh, and a variable tells it what to call on which bytes. The
 * program's manifest makes its code page UTF-8. */
#include "bench/system.h"

#include "bench/fail.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <windows.h>

#define CALL_VARIABLE "BENCH_CALL"

void list_installed_drivers(void (*visit)(void *state, const char *icd), void *state)
{
    HKEY vendors;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, "SOFTWARE\\Khronos\\OpenCL\\Vendors", 0, KEY_READ,
                      &vendors) != ERROR_SUCCESS)
        return;
    char name[PATH_MAX];
    for (DWORD i = 0; RegEnumValueA(vendors, i, name, &(DWORD){sizeof name}, NULL, NULL, NULL,
                                    NULL) == ERROR_SUCCESS;
         i++)
        visit(state, strdup(name));
    RegCloseKey(vendors);
}

static void remove_tree(const char *path)
{
    if (DeleteFileA(path) || RemoveDirectoryA(path))
        return;
    char inner[PATH_MAX];
    snprintf(inner, sizeof inner, "%s\\*", path);
    WIN32_FIND_DATAA entry;
    HANDLE search = FindFirstFileA(inner, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        snprintf(inner, sizeof inner, "%s\\%s", path, entry.cFileName);
        if (strcmp(entry.cFileName, ".") != 0 && strcmp(entry.cFileName, "..") != 0)
            remove_tree(inner);
    } while (FindNextFileA(search, &entry));
    FindClose(search);
    RemoveDirectoryA(path);
}

static uintptr_t program_start(void)
{
    return (uintptr_t)GetModuleHandleA(NULL);
}

static const char *run_child(unsigned most_seconds)
{
    char program[PATH_MAX];
    GetModuleFileNameA(NULL, program, sizeof program);
    PROCESS_INFORMATION child;
    fflush(stdout);
    if (!CreateProcessA(program, NULL, NULL, NULL, TRUE, 0, NULL, NULL,
                        &(STARTUPINFOA){.cb = sizeof(STARTUPINFOA)}, &child))
        FAIL("cannot start a process: error %lu", GetLastError());
    bool is_late = WaitForSingleObject(child.hProcess, most_seconds * 1000) != WAIT_OBJECT_0;
    if (is_late && TerminateProcess(child.hProcess, 1))
        WaitForSingleObject(child.hProcess, INFINITE);
    DWORD status;
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(child.hProcess);
    CloseHandle(child.hThread);
    if (is_late)
        return "out of time";
    return (LONG)status < 0 ? "the process crashed" : status ? "the driver exited" : NULL;
}

const char *run_apart(void (*body)(void *bytes), void *bytes, size_t size, const char *icd,
                      unsigned most_seconds)
{
    char temporary[MAX_PATH + 1], cache[PATH_MAX], call[64];
    GetTempPathA(sizeof temporary, temporary);
    snprintf(cache, sizeof cache, "%sweft-bench-%lu-%llu", temporary, GetCurrentProcessId(),
             GetTickCount64());
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE mapping =
        CreateFileMappingA(INVALID_HANDLE_VALUE, &inherited, PAGE_READWRITE, 0, (DWORD)size, NULL);
    void *shared = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0);
    if (!shared || !CreateDirectoryA(cache, NULL))
        FAIL("cannot start a process: error %lu", GetLastError());
    memcpy(shared, bytes, size);
    snprintf(call, sizeof call, "%zu %zu", (uintptr_t)body - program_start(), (uintptr_t)mapping);
    SetEnvironmentVariableA(CALL_VARIABLE, call);
    SetEnvironmentVariableA("OCL_ICD_FILENAMES", icd);
    SetEnvironmentVariableA("LOCALAPPDATA", cache);

    const char *fault = run_child(most_seconds);
    memcpy(bytes, shared, size);
    UnmapViewOfFile(shared);
    CloseHandle(mapping);
    remove_tree(cache);
    return fault;
}

void serve_parent(void)
{
    const char *call = getenv(CALL_VARIABLE);
    if (!call)
        return;
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    char *mapping;
    void (*body)(void *) = (void (*)(void *))(program_start() + strtoull(call, &mapping, 10));
    body(MapViewOfFile((HANDLE)strtoull(mapping, NULL, 10), FILE_MAP_WRITE, 0, 0, 0));
    _exit(0);
}
