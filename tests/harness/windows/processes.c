/* Copies of this process. With no fork, each starts afresh, and a variable says what it is to call.
 * Functions are named by their distance from the start of the program. */
#include "tests/harness/support.h"
#include "tests/harness/test.h"
#include "tests/harness/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#define CALL_VARIABLE "TEST_CALL"

/* Set whenever a process ends. */
static HANDLE ending;

static uintptr_t program_start(void)
{
    return (uintptr_t)GetModuleHandleW(NULL);
}

/* Rather than wait for a debugger. */
static LONG CALLBACK end_on_exception(EXCEPTION_POINTERS *exception)
{
    const EXCEPTION_RECORD *record = exception->ExceptionRecord;
    fprintf(stderr, "exception %#lx at %p\n", record->ExceptionCode, record->ExceptionAddress);
    TerminateProcess(GetCurrentProcess(), record->ExceptionCode);
    return EXCEPTION_CONTINUE_SEARCH;
}

void test_prepare_process(void)
{
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(end_on_exception);
    /* Lines end as they do on Linux, and standard error is as prompt. */
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    setvbuf(stderr, NULL, _IONBF, 0);
    ending = CreateEventW(NULL, FALSE, FALSE, NULL);

    const char *call = test_variable(CALL_VARIABLE);
    if (!call)
        return;
    test_set_variable(CALL_VARIABLE, NULL);
    char *number;
    void (*body)(size_t) = (void (*)(size_t))(program_start() + strtoull(call, &number, 10));
    body(strtoull(number, NULL, 10));
    _exit(0);
}

static PROCESS_INFORMATION start_suspended(void (*body)(size_t), size_t number, HANDLE out,
                                           HANDLE err)
{
    wchar_t program[PATH_MAX];
    GetModuleFileNameW(NULL, program, PATH_MAX);
    STARTUPINFOW streams = {
        .cb = sizeof streams, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = out, .hStdError = err};
    PROCESS_INFORMATION child;
    test_set_variable(CALL_VARIABLE,
                      test_format("%zu %zu", (uintptr_t)body - program_start(), number));
    if (!CreateProcessW(program, NULL, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &streams,
                        &child))
        FAIL("cannot start a process: error %lu", GetLastError());
    test_set_variable(CALL_VARIABLE, NULL);
    return child;
}

static void resume(PROCESS_INFORMATION child)
{
    ResumeThread(child.hThread);
    CloseHandle(child.hThread);
}

static DWORD CALLBACK watch(void *process)
{
    WaitForSingleObject(process, INFINITE);
    CloseHandle(process);
    return SetEvent(ending);
}

struct test_process test_start_process(void (*body)(size_t), size_t number, const char *output)
{
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE file = CreateFileW(test_widen(output), FILE_APPEND_DATA,
                              FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, CREATE_NEW, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        FAIL("cannot capture output: error %lu", GetLastError());
    PROCESS_INFORMATION child = start_suspended(body, number, file, file);
    CloseHandle(file);

    /* A job of its own, so that whatever the test starts can be ended with it. */
    HANDLE job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    if (!SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits) ||
        !AssignProcessToJobObject(job, child.hProcess))
        FAIL("cannot make a job: error %lu", GetLastError());
    CloseHandle(
        CreateThread(NULL, 0, watch, OpenProcess(SYNCHRONIZE, FALSE, child.dwProcessId), 0, NULL));
    resume(child);
    return (struct test_process){(intptr_t)child.hProcess, (intptr_t)job};
}

void test_await_processes(void)
{
    WaitForSingleObject(ending, 250);
}

bool test_process_has_ended(struct test_process process, const char **fault)
{
    DWORD status;
    if (WaitForSingleObject((HANDLE)process.id, 0) != WAIT_OBJECT_0)
        return false;
    GetExitCodeProcess((HANDLE)process.id, &status);
    *fault = (LONG)status < 0 ? test_format("exception %#lx", status) : status ? "failed" : NULL;
    return true;
}

void test_kill_process(struct test_process process)
{
    TerminateProcess((HANDLE)process.id, 1);
}

void test_release_process(struct test_process process)
{
    HANDLE job = (HANDLE)process.group;
    TerminateJobObject(job, 1);
    /* Until they have gone, their folder cannot be removed. */
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts;
    while (QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &counts,
                                     sizeof counts, NULL) &&
           counts.ActiveProcesses)
        Sleep(1);
    CloseHandle(job);
    CloseHandle((HANDLE)process.id);
}

static void call_and_pass(size_t distance)
{
    ((void (*)(void))(program_start() + distance))();
    _exit(TEST_CHILD_PASSED);
}

void test_in_child(void (*body)(void))
{
    fflush(NULL);
    PROCESS_INFORMATION child = start_suspended(call_and_pass, (uintptr_t)body - program_start(),
                                                (HANDLE)_get_osfhandle(_fileno(stdout)),
                                                (HANDLE)_get_osfhandle(_fileno(stderr)));
    resume(child);
    DWORD status;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(child.hProcess);
    EXPECT_EQ(status, TEST_CHILD_PASSED);
}
