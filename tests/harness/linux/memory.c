#include "tests/harness/system.h"
#include "tests/harness/test.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void *test_allocate_aligned(size_t alignment, size_t size)
{
    void *block = NULL;
    if (posix_memalign(&block, alignment, size) != 0)
        FAIL("cannot allocate %zu bytes", size);
    return block;
}

void *test_allocate_guarded(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), usable = (size + page - 1) / page * page;
    char *start =
        mmap(NULL, usable + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + usable, page, PROT_NONE) != 0)
        FAIL("cannot map %zu bytes: %m", size);
    return start + usable - size;
}
