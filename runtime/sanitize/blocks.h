/* The buffers and shared allocations that the library has made, with a label for each byte. */
#ifndef WEFT_RUNTIME_SANITIZE_BLOCKS_H
#define WEFT_RUNTIME_SANITIZE_BLOCKS_H

#include "runtime/base/opencl.h"
#include "runtime/os/sync.h"

struct weft_block {
    uintptr_t start;
    size_t size;
    cl_mem_flags flags;
    _Atomic uint32_t refs;
    bool host_may_write; /* with no command to show it */
    /* These belong to the launch that is running. */
    struct weft_watched *watched;
    struct weft_history *history;
    uint8_t labels[];
};

/* Guards the set of blocks, and the list of maps. */
extern struct weft_lock weft_blocks_lock;

/* The block that holds `address`, with a reference; or null. */
struct weft_block *weft_block_at(uintptr_t address);
void weft_block_unref(struct weft_block *block);

/* Clears the labels around these bytes where the host is seen to have written. */
void weft_notice_host_writes(struct weft_block *block, uintptr_t address, size_t size);

/* What the host has mapped of these bytes. */
enum weft_mapped { WEFT_NOT_MAPPED, WEFT_MAPPED_TO_READ, WEFT_MAPPED_TO_WRITE };
enum weft_mapped weft_how_mapped(uintptr_t start, size_t size);
/* Ends the maps of an object, or of the shared memory in these bytes. */
void weft_forget_maps(cl_mem owner, uintptr_t start, size_t size);

#endif
