#include "tests/harness/system.h"
#include "tests/harness/test.h"

#include <malloc.h>
#include <windows.h>

enum { PAGE = 4096 };

void *test_allocate_aligned(size_t alignment, size_t size)
{
    void *block = _aligned_malloc(size, alignment);
    if (!block)
        FAIL("cannot allocate %zu bytes", size);
    return block;
}

void *test_allocate_guarded(size_t size)
{
    size_t usable = (size + PAGE - 1) / PAGE * PAGE;
    char *start = VirtualAlloc(NULL, usable + PAGE, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (!start || !VirtualProtect(start + usable, PAGE, PAGE_NOACCESS, &(DWORD){0}))
        FAIL("cannot map %zu bytes: error %lu", size, GetLastError());
    return start + usable - size;
}
