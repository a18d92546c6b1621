#include "runtime/os/backtrace.h"

#include "abi/windows/wide.h"

enum { MOST_OWN_FRAMES = 24 };

unsigned weft_take_backtrace(void *first, void *frames[WEFT_MOST_FRAMES])
{
    void *all[MOST_OWN_FRAMES + WEFT_MOST_FRAMES];
    unsigned count = CaptureStackBackTrace(0, sizeof all / sizeof *all, all, NULL), skipped = 0;
    while (skipped < count && all[skipped] != first)
        skipped++;
    unsigned kept = 1;
    for (frames[0] = first; kept < WEFT_MOST_FRAMES && skipped + kept < count; kept++)
        frames[kept] = all[skipped + kept];
    return kept;
}

/* The address is relative to the start of the image, whose own header the loader has rewritten. */
bool weft_locate_code(const void *code, char path[PATH_MAX], uintptr_t *address)
{
    HMODULE module;
    wchar_t wide[PATH_MAX];
    if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                            code, &module))
        return false;
    *address = (uintptr_t)code - (uintptr_t)module;
    return GetModuleFileNameW(module, wide, PATH_MAX) && weft_narrow(wide, path);
}
