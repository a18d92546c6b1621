/* The memory that a thread needs to run work-groups. Each thread keeps its own. */
#ifndef WEFT_RUNTIME_EXEC_WORKSPACE_H
#define WEFT_RUNTIME_EXEC_WORKSPACE_H

#include "abi/limits.h"
#include "runtime/os/thread.h"

#include <stddef.h>
#include <stdint.h>

/* For what kernels call, printf above all, and for the application's signal handlers. */
#define WEFT_STACK_MARGIN (UINT64_C(256) << 10)

/* Each part is aligned to WEFT_ALIGNMENT. */
struct weft_workspace {
    char *stack_top; /* for when the thread's own stack has no room */
    char *local_arguments;
    char *scratch;
    uint64_t stack_bytes, scratch_bytes;
    char *mapping;
    size_t mapping_size;
    struct weft_stack_bounds thread_stack;
};

/* Whether a kernel that needs so much can run on the stack that the thread is on. That is best,
 * because it is the only one that garbage collectors and signal handlers expect. */
static inline bool weft_thread_stack_fits(const struct weft_workspace *workspace,
                                          uint64_t stack_bytes)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here < workspace->thread_stack.high &&
           here > workspace->thread_stack.low + WEFT_STACK_MARGIN + stack_bytes;
}

/* At least so large, and valid until the thread's next call here. Null if memory runs out. */
const struct weft_workspace *weft_workspace(uint64_t stack_bytes, uint64_t scratch_bytes);

/* Gives an unusually large workspace back to the system. */
void weft_workspace_trim(const struct weft_workspace *workspace);

#endif
