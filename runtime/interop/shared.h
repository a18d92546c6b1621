/* Memory objects that belong to another API, which OpenCL acquires before it uses them. */
#ifndef WEFT_RUNTIME_INTEROP_SHARED_H
#define WEFT_RUNTIME_INTEROP_SHARED_H

#include "runtime/memory/memory.h"
#include "runtime/queue/command.h"

enum weft_direction { WEFT_ACQUIRE, WEFT_RELEASE };

struct weft_shared_kind {
    const char *acquire_function; /* for messages */
    /* Brings the bytes over, or back. Returns CL_SUCCESS or an explained error. May be null. */
    cl_int (*transfer)(cl_mem memory, enum weft_direction direction);
    void (*destroy)(struct weft_shared *shared);
};

/* Each kind has a struct that starts with this. */
struct weft_shared {
    const struct weft_shared_kind *kind;
    _Atomic bool is_acquired; /* as commands have run, not as they were enqueued */
};

static inline bool weft_is_shared_as(cl_mem memory, const struct weft_shared_kind *kind)
{
    return memory->shared && memory->shared->kind == kind;
}

/* Has the object destroy `shared` when it goes. If memory runs out, which a null `memory` also
 * means, this destroys both at once and returns null. */
cl_mem weft_share(cl_mem memory, struct weft_shared *shared);

/* An object that is acquired already, or released already, is left as it is. Null if memory runs
 * out. */
struct weft_command *weft_handover_command(cl_command_queue queue, cl_command_type type,
                                           enum weft_direction direction, const cl_mem *objects,
                                           cl_uint count);

#endif
