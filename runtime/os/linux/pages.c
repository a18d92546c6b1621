#include "runtime/os/pages.h"

#include "runtime/os/files.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

size_t weft_page_bytes(void)
{
    return (size_t)getpagesize();
}

static char *map(size_t bytes)
{
    char *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

void *weft_pages_map(size_t bytes)
{
    char *start = map(bytes);
    /* Where huge pages are the default, one touch would make 2 MiB resident. */
    if (start && bytes >= WEFT_HUGE_PAGE / 2)
        madvise(start, bytes, MADV_NOHUGEPAGE);
    return start;
}

void *weft_pages_map_huge(size_t bytes, size_t lead)
{
    char *area = map(bytes + WEFT_HUGE_PAGE);
    if (!area)
        return NULL;
    size_t skipped = -((uintptr_t)area + lead) % WEFT_HUGE_PAGE;
    if (skipped)
        munmap(area, skipped);
    munmap(area + skipped + bytes, WEFT_HUGE_PAGE - skipped);
    madvise(area + skipped, bytes, MADV_HUGEPAGE);
    return area + skipped;
}

void weft_pages_unmap(void *start, size_t bytes)
{
    munmap(start, bytes);
}

bool weft_pages_exist(const void *start, size_t bytes)
{
    size_t lead = (uintptr_t)start % weft_page_bytes();
    return msync((char *)start - lead, lead + bytes, MS_ASYNC) == 0;
}

bool weft_pages_can_be_forbidden(const void *start)
{
    (void)start;
    return true;
}

void weft_pages_forbid(void *start, size_t bytes)
{
    mprotect(start, bytes, PROT_NONE);
}

void weft_pages_allow(void *start, size_t bytes)
{
    mprotect(start, bytes, PROT_READ | PROT_WRITE);
}

bool weft_pages_discard(void *start, size_t bytes)
{
    return madvise(start, bytes, MADV_DONTNEED) == 0;
}

bool weft_pages_offer(void *start, size_t bytes)
{
    return madvise(start, bytes, MADV_FREE) == 0;
}

/* PR_SET_MDWE and systemd's MemoryDenyWriteExecute refuse to make a mapping executable, but allow
 * a new one that starts so. The code goes into a file in memory, which is mapped in its place. */
static bool replace_with_file(void *start, size_t bytes)
{
    int file = bytes <= weft_largest_file() ? memfd_create("weft-code", MFD_CLOEXEC) : -1;
    if (file < 0)
        return false;
    bool replaced =
        weft_file_write(file, start, bytes) &&
        mmap(start, bytes, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED, file, 0) == start;
    close(file);
    return replaced;
}

bool weft_pages_make_code(void *start, size_t bytes)
{
    __builtin___clear_cache(start, (char *)start + bytes);
    return mprotect(start, bytes, PROT_READ | PROT_EXEC) == 0 || replace_with_file(start, bytes);
}

void *weft_aligned_alloc(size_t alignment, size_t bytes)
{
    return aligned_alloc(alignment, bytes);
}

void weft_aligned_free(void *start)
{
    free(start);
}
