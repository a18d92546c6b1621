/* The memory that a thread needs to run work-groups. Each thread keeps its own. */
#ifndef WEFT_RUNTIME_EXEC_WORKSPACE_H
#define WEFT_RUNTIME_EXEC_WORKSPACE_H

#include "abi/limits.h"

#include <stddef.h>
#include <stdint.h>

/* Each part is aligned to WEFT_ALIGNMENT. */
struct weft_workspace {
    char *stack_top;
    char *local_arguments;
    char *scratch;
    uint64_t stack_bytes, scratch_bytes;
    char *mapping;
    size_t mapping_size;
};

/* At least so large, and valid until the thread's next call here. Null if memory runs out. */
const struct weft_workspace *weft_workspace(uint64_t stack_bytes, uint64_t scratch_bytes);

/* Gives an unusually large workspace back to the system. */
void weft_workspace_trim(const struct weft_workspace *workspace);

#endif
