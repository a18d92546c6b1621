#include "runtime/os/thread.h"

#include "abi/windows/wide.h"
#include "runtime/os/windows/fork.h"
#include "runtime/os/windows/groups.h"

#include <stdlib.h>

enum { STACK_BYTES = 8 << 20 }; /* for callbacks and native kernels, as on Linux */

/* mingw-w64 10 does not declare it. */
WINBASEAPI HRESULT WINAPI SetThreadDescription(HANDLE thread, const wchar_t *name);

struct start {
    void *(*main)(void *);
    void *argument;
};

static DWORD WINAPI run(void *state)
{
    struct start start = *(struct start *)state;
    free(state);
    start.main(start.argument);
    return 0;
}

bool weft_thread_start(const char *name, void *(*main)(void *), void *argument)
{
    struct start *start = weft_is_last_thread ? NULL : malloc(sizeof *start);
    if (!start)
        return false;
    *start = (struct start){main, argument};
    HANDLE thread =
        CreateThread(NULL, STACK_BYTES, run, start, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!thread) {
        free(start);
        return false;
    }
    wchar_t wide[PATH_MAX];
    if (weft_widen(name, wide))
        SetThreadDescription(thread, wide);
    weft_spread_thread(thread);
    CloseHandle(thread);
    return true;
}

void weft_thread_yield(void)
{
    SwitchToThread();
}

unsigned weft_thread_id(void)
{
    return GetCurrentThreadId();
}

/* Only fibre-local storage has destructors. A thread without fibres is one. */
bool weft_thread_key_new(weft_thread_key *key, void (*destroy)(void *value))
{
    *key = FlsAlloc(destroy);
    return *key != FLS_OUT_OF_INDEXES;
}

void *weft_thread_value(weft_thread_key key)
{
    return FlsGetValue((DWORD)key);
}

bool weft_thread_set_value(weft_thread_key key, void *value)
{
    return FlsSetValue((DWORD)key, value);
}

/* A thread's own stack must be touched page by page as it grows, which kernels do not do. So they
 * always run on one of ours. */
struct weft_stack_bounds weft_thread_stack(void)
{
    return (struct weft_stack_bounds){0};
}

/* Collectors here suspend a thread, and cope with one that is on a fibre's stack. */
void weft_defer_collectors(struct weft_signal_mask *saved)
{
    (void)saved;
}

void weft_admit_collectors(const struct weft_signal_mask *saved)
{
    (void)saved;
}
