/* Windows has no fork, but its exit is like one: it ends every other thread, and then runs the
 * destructors of the DLLs, which may go on using OpenCL. */
#include "runtime/os/windows/fork.h"

#include "runtime/os/fork.h"

#include <windows.h>

/* mingw-w64 10 does not declare it. */
NTSYSAPI BOOLEAN NTAPI RtlDllShutdownInProgress(void);

uint32_t weft_fork_generation = 1;
bool weft_is_last_thread;

static weft_fork_handler *handlers[WEFT_FORK_RANK_COUNT];

void weft_watch_forks(enum weft_fork_rank rank, weft_fork_handler *handler)
{
    handlers[rank] = handler;
}

static void WINAPI forget_threads_at_exit(void *unused)
{
    (void)unused;
    if (weft_is_last_thread || !RtlDllShutdownInProgress())
        return;
    weft_is_last_thread = true;
    weft_fork_generation++;
    for (int rank = WEFT_FORK_RANK_COUNT; rank-- > 0;)
        if (handlers[rank])
            handlers[rank](WEFT_IN_CHILD);
}

/* DLLs that were loaded after this one are detached before it. The exiting thread's fibre-local
 * storage is destroyed before any of them. */
BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, void *reserved)
{
    static DWORD slot;
    (void)reserved;
    if (reason == DLL_PROCESS_ATTACH)
        slot = FlsAlloc(forget_threads_at_exit);
    if (reason == DLL_PROCESS_ATTACH || reason == DLL_THREAD_ATTACH)
        FlsSetValue(slot, library);
    else
        forget_threads_at_exit(NULL);
    return TRUE;
}
