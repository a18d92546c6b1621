/* Page faults are much of a small build's time. So the heap starts on huge pages, before LLVM's
 * constructors use it, and keeps what is freed for the next request. */
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE_BYTES = 2 << 20, KEPT_BYTES = 32 << 20 };

__attribute__((constructor(101))) static void prepare_heap(void)
{
    mallopt(M_TOP_PAD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * KEPT_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES / 2);
    /* This makes the heap. Its first page is touched too early to be huge, so we step past it. */
    static char *volatile padding[2];
    padding[0] = malloc(1);
    size_t gap = -(uintptr_t)padding[0] % HUGE_PAGE_BYTES;
    uintptr_t start = (uintptr_t)padding[0] + gap;
    size_t size = (uintptr_t)sbrk(0) - start;
    if (size > (size_t)2 * KEPT_BYTES) /* a sanitizer's malloc has no such heap */
        return;
    madvise((void *)start, size, MADV_HUGEPAGE);
    padding[1] = malloc(gap + 1);
}
