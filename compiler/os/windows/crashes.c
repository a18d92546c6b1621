/* The linker sets the size of the stack. */
#include "compiler/os/crashes.h"

#include <windows.h>

static weft_crash_handler *report;

static LONG CALLBACK on_exception(EXCEPTION_POINTERS *exception)
{
    switch (exception->ExceptionRecord->ExceptionCode) {
    case EXCEPTION_STACK_OVERFLOW: report(WEFT_STACK_OVERFLOW); break;
    case EXCEPTION_ACCESS_VIOLATION: report(WEFT_BAD_ACCESS); break;
    case EXCEPTION_ILLEGAL_INSTRUCTION:
    case EXCEPTION_INT_DIVIDE_BY_ZERO: report(WEFT_BAD_INSTRUCTION); break;
    default: break;
    }
    return EXCEPTION_CONTINUE_SEARCH;
}

/* In place of msvcrt's abort, which opens a window. */
_Noreturn void __wrap_abort(void)
{
    if (report)
        report(WEFT_ABORTED);
    ExitProcess(3);
}

static void limit_memory(uint64_t bytes)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_PROCESS_MEMORY,
                                                   .ProcessMemoryLimit = bytes};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (job &&
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
        AssignProcessToJobObject(job, GetCurrentProcess());
}

void weft_catch_crashes(weft_crash_handler *handler, uint64_t memory_bytes)
{
    ULONG handler_stack_bytes = 1 << 16;
    report = handler;
    limit_memory(memory_bytes);
    SetThreadStackGuarantee(&handler_stack_bytes);
    AddVectoredExceptionHandler(FALSE, on_exception);
}
