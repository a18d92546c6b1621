/* A helper has no console, so none opens and Ctrl+C does not reach it. It is alone in a job, which
 * ends it when the job's handle closes, however the application ends. */
#include "abi/windows/errors.h"
#include "abi/windows/wide.h"
#include "runtime/os/process.h"
#include "runtime/os/sync.h"
#include "runtime/os/windows/security.h"

#include <stdio.h>
#include <stdlib.h>

enum { PIPE_BYTES = 1 << 20 };

/* An anonymous pipe would go only one way. The second end is the server's, and can be inherited. */
static bool make_channel(HANDLE ends[2])
{
    static _Atomic unsigned count;
    char name[80];
    snprintf(name, sizeof name, "\\\\.\\pipe\\weft-%lx-%x-%llx", GetCurrentProcessId(), count++,
             weft_now_ns());
    ends[1] = CreateNamedPipeA(
        name, PIPE_ACCESS_DUPLEX | FILE_FLAG_FIRST_PIPE_INSTANCE | FILE_FLAG_OVERLAPPED,
        PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BYTES, PIPE_BYTES, 0, weft_private_attributes());
    if (ends[1] == INVALID_HANDLE_VALUE)
        return false;
    SetHandleInformation(ends[1], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    ends[0] = CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                          FILE_FLAG_OVERLAPPED, NULL);
    if (ends[0] == INVALID_HANDLE_VALUE)
        CloseHandle(ends[1]);
    return ends[0] != INVALID_HANDLE_VALUE;
}

/* It inherits its input and nothing else, and keeps no folder of the user's busy. */
static int spawn(const char *path, const char *flag, HANDLE input, PROCESS_INFORMATION *process)
{
    char line[PATH_MAX];
    wchar_t program[PATH_MAX], command[PATH_MAX], folder[MAX_PATH];
    if (snprintf(line, sizeof line, "\"%s\" %s", path, flag) >= PATH_MAX ||
        !weft_widen(line, command) || !weft_widen(path, program))
        return ENAMETOOLONG;
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW start = {
        {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = input}, malloc(size)};
    int error = ENOMEM;
    if (start.lpAttributeList &&
        InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size)) {
        bool is_started =
            GetSystemDirectoryW(folder, MAX_PATH) &&
            UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                      (void *)&input, sizeof input, NULL, NULL) &&
            CreateProcessW(program, command, NULL, NULL, TRUE,
                           DETACHED_PROCESS | EXTENDED_STARTUPINFO_PRESENT, NULL, folder,
                           &start.StartupInfo, process);
        error = is_started ? 0 : weft_last_error();
        DeleteProcThreadAttributeList(start.lpAttributeList);
    }
    free(start.lpAttributeList);
    return error;
}

/* Where a sandbox allows no job, the helper ends when it next uses its channel. */
static HANDLE confine(HANDLE process)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (job &&
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
        AssignProcessToJobObject(job, process);
    return job;
}

int weft_helper_start(struct weft_helper *helper, const char *path, const char *flag)
{
    HANDLE ends[2];
    if (!make_channel(ends))
        return weft_last_error();
    PROCESS_INFORMATION process;
    int error = spawn(path, flag, ends[1], &process);
    CloseHandle(ends[1]);
    if (error) {
        CloseHandle(ends[0]);
        return error;
    }
    *helper = (struct weft_helper){(int)(intptr_t)ends[0], {(uintptr_t)confine(process.hProcess)}};
    CloseHandle(process.hThread);
    CloseHandle(process.hProcess);
    return 0;
}

/* Applications here do not close handles that they did not open. */
bool weft_helper_is_connected(const struct weft_helper *helper)
{
    (void)helper;
    return true;
}

void weft_helper_stop(const struct weft_helper *helper)
{
    CloseHandle((HANDLE)(intptr_t)helper->channel);
    if (helper->kept[0])
        CloseHandle((HANDLE)helper->kept[0]);
}
