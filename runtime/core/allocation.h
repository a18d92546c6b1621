/* Memory that the application knows by its address: shared virtual and unified shared memory. */
#ifndef WEFT_RUNTIME_CORE_ALLOCATION_H
#define WEFT_RUNTIME_CORE_ALLOCATION_H

#include "runtime/base/opencl.h"
#include "runtime/base/storage.h"
#include "runtime/os/sync.h"

struct weft_allocation {
    char *start;
    size_t size;
    struct weft_storage storage;
    /* 0 for shared virtual memory, else which kind of unified shared memory. */
    cl_unified_shared_memory_type_intel unified_type;
    cl_bitfield flags;
    cl_device_id device; /* may be null */
};

/* A context's allocations. All zero is empty. */
struct weft_allocations {
    void *tree;
};

/* Makes one like `wanted`, whose start and storage are ignored, full of zeros. Null if memory runs
 * out. */
void *weft_allocate(struct weft_allocations *all, const struct weft_allocation *wanted,
                    size_t alignment);

/* Fails unless an allocation starts at `start`. */
bool weft_deallocate(struct weft_allocations *all, void *start);

/* Copies out the allocation that holds `address`, if any does. */
bool weft_allocation_find(struct weft_allocations *all, const void *address,
                          struct weft_allocation *found);

void weft_allocations_free(struct weft_allocations *all);

#endif
