/* A page that has left the working set stays in memory, and its next use brings it back. */
#include "runtime/os/page_use.h"

#include "runtime/os/pages.h"

#include <windows.h>

#include <psapi.h>

bool weft_forget_page_use(void *start, size_t bytes)
{
    VirtualUnlock(start, bytes); /* which is what it does to pages that are not locked */
    return !weft_pages_were_used(start, bytes);
}

bool weft_pages_were_used(void *start, size_t bytes)
{
    for (size_t offset = 0; offset < bytes; offset += weft_page_bytes()) {
        PSAPI_WORKING_SET_EX_INFORMATION page = {.VirtualAddress = (char *)start + offset};
        if (QueryWorkingSetEx(GetCurrentProcess(), &page, sizeof page) &&
            page.VirtualAttributes.Valid)
            return true;
    }
    return false;
}
