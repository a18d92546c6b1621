/* CL_MEM_USE_HOST_PTR while standing in for a device with memory of its own: the object works on
 * a copy, and only maps and unmaps bring the two together. */
#ifndef WEFT_RUNTIME_EXEC_MIRROR_H
#define WEFT_RUNTIME_EXEC_MIRROR_H

#include "runtime/exec/transfer.h"
#include "runtime/memory/memory.h"

/* Whether an object made with these works on the application's memory itself. */
bool weft_shares_host_memory(cl_context context, cl_mem_flags flags, const void *host_ptr);

static inline bool weft_memory_is_mirrored(cl_mem memory)
{
    return memory->host_pointer && memory->host_pointer != memory->data;
}

/* What mapping `place`, which is in the object's data, gives the application. */
static inline char *weft_mapped_pointer(cl_mem memory, char *place)
{
    return memory->host_pointer ? memory->host_pointer + (place - memory->data) : place;
}

/* The commands for a mirrored object. Each is null if memory runs out. */
struct weft_command *weft_mirror_map(cl_command_queue queue, cl_command_type type,
                                     cl_map_flags flags, const struct weft_box *box,
                                     const size_t region[3]);
struct weft_command *weft_mirror_unmap(cl_command_queue queue, cl_mem memory, const void *pointer);

#endif
