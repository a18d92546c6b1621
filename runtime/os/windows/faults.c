#include "runtime/os/faults.h"

#include <windows.h>

static weft_fault_handler *own_handler;

static LONG CALLBACK handle(EXCEPTION_POINTERS *exception)
{
    const EXCEPTION_RECORD *record = exception->ExceptionRecord;
    DWORD error = GetLastError();
    bool is_ours = record->ExceptionCode == EXCEPTION_ACCESS_VIOLATION &&
                   own_handler(record->ExceptionInformation[1], record->ExceptionAddress);
    SetLastError(error);
    return is_ours ? EXCEPTION_CONTINUE_EXECUTION : EXCEPTION_CONTINUE_SEARCH;
}

bool weft_catch_faults(weft_fault_handler *handler)
{
    static void *added;
    own_handler = handler;
    if (!added)
        added = AddVectoredExceptionHandler(TRUE, handle);
    return added;
}

/* There is no such thing here, so stacks cannot be forbidden. */
void weft_give_thread_fault_stack(void)
{
}
