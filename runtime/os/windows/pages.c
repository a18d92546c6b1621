#include "runtime/os/pages.h"

#include <malloc.h>
#include <stdint.h>
#include <windows.h>

size_t weft_page_bytes(void)
{
    return 4096;
}

void *weft_pages_map(size_t bytes)
{
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void *weft_pages_map_huge(size_t bytes, size_t lead)
{
    (void)lead;
    return weft_pages_map(bytes);
}

void weft_pages_unmap(void *start, size_t bytes)
{
    (void)bytes;
    VirtualFree(start, 0, MEM_RELEASE);
}

bool weft_pages_exist(const void *start, size_t bytes)
{
    MEMORY_BASIC_INFORMATION region;
    for (uintptr_t at = (uintptr_t)start; at - (uintptr_t)start < bytes;
         at = (uintptr_t)region.BaseAddress + region.RegionSize)
        if (!VirtualQuery((void *)at, &region, sizeof region) || region.State != MEM_COMMIT)
            return false;
    return true;
}

/* One call cannot cross from one allocation to the next. */
static void protect(char *start, size_t bytes, DWORD protection)
{
    MEMORY_BASIC_INFORMATION region;
    for (size_t length; bytes && VirtualQuery(start, &region, sizeof region);
         start += length, bytes -= length) {
        DWORD former;
        length = region.RegionSize < bytes ? region.RegionSize : bytes;
        VirtualProtect(start, length, protection, &former);
    }
}

/* A stack starts with what is reserved for it to grow into, and then has a guard page. */
static bool is_in_stack(const void *address)
{
    MEMORY_BASIC_INFORMATION region;
    if (!VirtualQuery(address, &region, sizeof region))
        return false;
    const char *at = region.AllocationBase;
    for (int i = 0; i < 3 && at <= (const char *)address; i++, at += region.RegionSize)
        if (!VirtualQuery(at, &region, sizeof region) || region.Protect & PAGE_GUARD)
            return true;
    return false;
}

/* A fault is handled on the stack of its thread, which must stay usable. */
bool weft_pages_can_be_forbidden(const void *start)
{
    return !is_in_stack(start);
}

void weft_pages_forbid(void *start, size_t bytes)
{
    protect(start, bytes, PAGE_NOACCESS);
}

void weft_pages_allow(void *start, size_t bytes)
{
    protect(start, bytes, PAGE_READWRITE);
}

bool weft_pages_discard(void *start, size_t bytes)
{
    if (!VirtualFree(start, bytes, MEM_DECOMMIT))
        return false;
    /* Others may have taken what was just given back, and the caller counts on the pages. */
    while (!VirtualAlloc(start, bytes, MEM_COMMIT, PAGE_READWRITE))
        Sleep(1);
    return true;
}

/* Idle pages are paged out as it is. MEM_RESET would walk them all, and leave them committed. */
bool weft_pages_offer(void *start, size_t bytes)
{
    (void)start, (void)bytes;
    return true;
}

bool weft_pages_make_code(void *start, size_t bytes)
{
    DWORD former;
    return VirtualProtect(start, bytes, PAGE_EXECUTE_READ, &former) &&
           FlushInstructionCache(GetCurrentProcess(), start, bytes);
}

void *weft_aligned_alloc(size_t alignment, size_t bytes)
{
    return _aligned_malloc(bytes, alignment);
}

void weft_aligned_free(void *start)
{
    _aligned_free(start);
}
