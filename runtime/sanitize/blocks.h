/* The buffers and shared allocations that the library has made, with a label for each byte. */
#ifndef WEFT_RUNTIME_SANITIZE_BLOCKS_H
#define WEFT_RUNTIME_SANITIZE_BLOCKS_H

#include "runtime/base/opencl.h"
#include "runtime/os/sync.h"

struct weft_box;

/* The last launch that wrote to a block. */
struct weft_writer {
    const struct weft_caller *caller; /* null if there has been none */
    uint64_t items;
    uint32_t element_bytes;
    bool has_no_other_output;
};

struct weft_block {
    uintptr_t start;
    size_t size;
    cl_mem_flags flags;
    _Atomic uint32_t refs;
    bool host_may_write; /* with no command to show it */
    /* A block has no labels until it needs them. Till then `is_unset` holds for all its bytes. */
    uint8_t *_Atomic labels;
    atomic_bool is_unset;
    const struct weft_caller *made, *freed; /* the second is null unless it is in quarantine */
    struct weft_writer writer;
    struct weft_watched *watched; /* by the launch that is running */
};

/* Guards the set of blocks, and the list of maps. */
extern struct weft_lock weft_blocks_lock;

/* The block that holds `address`, with a reference; or null. */
struct weft_block *weft_block_at(uintptr_t address);
void weft_block_unref(struct weft_block *block);

/* Forgets all about the block at `start`; or if it `rests`, all but that it has been freed. Returns
 * where it was made, or null if there was none. */
const struct weft_caller *weft_retire_block(void *start, bool rests);
/* freed.c. For the call or command that the thread is in. */
void weft_report_if_freed(const void *pointer);

/* Null if there is no room for them. */
uint8_t *weft_block_labels(struct weft_block *block);
/* `from` is null to make them all set. */
void weft_transfer_labels(const struct weft_box *to, const struct weft_box *from,
                          const size_t region[3]);
uintptr_t weft_row_start(const struct weft_box *box, const size_t region[3], size_t row);

/* Whether the host is seen to have written around these bytes where they are labelled as unset. The
 * second clears those labels. */
bool weft_host_has_written(const struct weft_block *block, uintptr_t address, size_t size);
void weft_notice_host_writes(struct weft_block *block, uintptr_t address, size_t size);

/* What the host has mapped of these bytes. */
enum weft_mapped { WEFT_NOT_MAPPED, WEFT_MAPPED_TO_READ, WEFT_MAPPED_TO_WRITE };
enum weft_mapped weft_how_mapped(uintptr_t start, size_t size);
/* Ends the maps of an object, or of the shared memory in these bytes. */
void weft_forget_maps(cl_mem owner, uintptr_t start, size_t size);

#endif
