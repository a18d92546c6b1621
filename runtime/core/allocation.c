#include "runtime/core/allocation.h"

#include "runtime/base/hooks.h"
#include "runtime/base/locks.h"
#include "runtime/os/tree.h"

#include <search.h>
#include <stdlib.h>

/* Allocations never overlap each other, so one that overlaps the key is the one sought. */
static int compare(const void *left, const void *right)
{
    const struct weft_allocation *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->start, b_start = (uintptr_t)b->start;
    if (a_start < b_start)
        return b_start - a_start < a->size ? 0 : -1;
    return a_start - b_start < b->size ? 0 : 1;
}

static void destroy(void *node)
{
    struct weft_allocation *allocation = node;
    if (weft_hooks)
        weft_hooks->freed(allocation->start, &allocation->storage);
    weft_storage_put(&allocation->storage);
    free(allocation);
}

void *weft_allocate(struct weft_allocations *all, const struct weft_allocation *wanted,
                    size_t alignment)
{
    struct weft_allocation *allocation = malloc(sizeof *allocation);
    if (!allocation)
        return NULL;
    *allocation = *wanted;
    void *start = allocation->start =
        weft_storage_get(&allocation->storage, wanted->size, alignment);
    if (start)
        weft_storage_clear(&allocation->storage, start, wanted->size);
    weft_lock(WEFT_LOCK_OF(ALLOCATIONS));
    bool added = start && tsearch(allocation, &all->tree, compare);
    weft_unlock(WEFT_LOCK_OF(ALLOCATIONS));
    if (added && weft_hooks)
        weft_hooks->allocated(start, wanted->size,
                              wanted->unified_type ? CL_MEM_SVM_FINE_GRAIN_BUFFER : wanted->flags,
                              true);
    if (added)
        return start;
    destroy(allocation);
    return NULL;
}

static struct weft_allocation *find(struct weft_allocations *all, const void *address)
{
    struct weft_allocation key = {.start = (char *)address, .size = 1};
    struct weft_allocation **node = (struct weft_allocation **)tfind(&key, &all->tree, compare);
    return node ? *node : NULL;
}

bool weft_deallocate(struct weft_allocations *all, void *start)
{
    if (weft_hooks)
        weft_hooks->freeing(start);
    weft_lock(WEFT_LOCK_OF(ALLOCATIONS));
    struct weft_allocation *allocation = find(all, start);
    bool found = allocation && allocation->start == start;
    if (found)
        tdelete(allocation, &all->tree, compare);
    weft_unlock(WEFT_LOCK_OF(ALLOCATIONS));
    if (found)
        destroy(allocation);
    return found;
}

bool weft_allocation_find(struct weft_allocations *all, const void *address,
                          struct weft_allocation *found)
{
    weft_lock(WEFT_LOCK_OF(ALLOCATIONS));
    const struct weft_allocation *allocation = find(all, address);
    if (allocation)
        *found = *allocation;
    weft_unlock(WEFT_LOCK_OF(ALLOCATIONS));
    return allocation != NULL;
}

void weft_allocations_free(struct weft_allocations *all)
{
    weft_tree_free(&all->tree, destroy);
}
