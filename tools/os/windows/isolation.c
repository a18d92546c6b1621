#include "tools/os/isolation.h"

#include "tools/base/messages.h"
#include "tools/os/child.h"
#include "tools/os/library.h"
#include "tools/os/text.h"
#include "tools/os/windows/errors.h"
#include "tools/os/windows/process.h"

#include <stdalign.h>
#include <stdlib.h>

/* Gives a child the handle of the record, which it inherits. */
#define RECORD_VARIABLE "WEFT_ISOLATION_RECORD"

enum { MOST_CALLS = 4096 };

static struct record {
    unsigned current; /* the call that the child is for */
    struct outcome outcomes[MOST_CALLS];
    alignas(max_align_t) char shared[];
} *record;

static unsigned calls;
static bool is_retracing;

/* With no debugger or dialog, for which the parent would wait. */
static LONG WINAPI end_at_once(EXCEPTION_POINTERS *exception)
{
    TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

void *isolation_set_up(size_t size)
{
    const char *inherited = getenv(RECORD_VARIABLE);
    SECURITY_ATTRIBUTES for_children = {sizeof for_children, .bInheritHandle = TRUE};
    HANDLE section = inherited ? (HANDLE)(uintptr_t)strtoull(inherited, NULL, 10)
                               : CreateFileMappingA(INVALID_HANDLE_VALUE, &for_children,
                                                    PAGE_READWRITE, 0, sizeof *record + size, NULL);
    record = MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, sizeof *record + size);
    if (!record)
        die("cannot share memory: %s", error_text(GetLastError()));
    is_retracing = inherited;
    char *number = format_text("%llu", (unsigned long long)(uintptr_t)section);
    set_variable(RECORD_VARIABLE, inherited ? NULL : number);
    free(number);
    return record->shared;
}

bool isolation_is_retracing(void)
{
    return is_retracing;
}

/* Ends with no word to the libraries that it has loaded, which might hang. */
static void call_here(int (*function)(const void *data), const void *data, struct outcome *outcome)
{
    is_retracing = false;
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(end_at_once);
    *outcome = (struct outcome){RETURNED, .number = function(data)};
    TerminateProcess(GetCurrentProcess(), EXIT_SUCCESS);
}

static void call_in_child(struct outcome *outcome, long seconds)
{
    outcome->kind = EXITED;
    char *command = command_path();
    HANDLE child = command ? start_process(command, GetCommandLineA()) : NULL;
    if (!child)
        die("cannot start a process: %s", error_text(GetLastError()));
    free(command);
    DWORD status;
    if (WaitForSingleObject(child, (DWORD)seconds * 1000) != WAIT_OBJECT_0) {
        TerminateProcess(child, EXIT_FAILURE);
        outcome->kind = TIMED_OUT;
    } else if (GetExitCodeProcess(child, &status) && outcome->kind == EXITED) {
        const char *crash = crash_name((int)status);
        *outcome = (struct outcome){crash ? CRASHED : EXITED, .number = (int)status};
        snprintf(outcome->crash, sizeof outcome->crash, "%s", crash ? crash : "");
    }
    CloseHandle(child);
}

struct outcome isolation_call(int (*function)(const void *data), const void *data, long seconds)
{
    if (calls == MOST_CALLS)
        die("there are too many drivers and devices to try");
    unsigned call = calls++;
    if (!is_retracing) {
        record->current = call;
        call_in_child(&record->outcomes[call], seconds);
    } else if (call == record->current) {
        call_here(function, data, &record->outcomes[call]);
    }
    return record->outcomes[call];
}
