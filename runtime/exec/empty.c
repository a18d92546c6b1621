#include "runtime/exec/empty.h"

#include "runtime/memory/zeroing.h"

struct empty_command {
    struct weft_command command;
    cl_mem held;
};

static cl_int run_empty(struct weft_command *command)
{
    weft_memory_prepare(((struct empty_command *)command)->held);
    return CL_SUCCESS;
}

static void release_empty(struct weft_command *command)
{
    weft_unref(((struct empty_command *)command)->held);
}

struct weft_command *weft_empty_command(cl_command_queue queue, cl_command_type type, cl_mem held)
{
    static const struct weft_command_kind kind = {run_empty, release_empty};
    struct empty_command *made = weft_command_new(queue, type, &kind, sizeof *made);
    if (!made)
        return NULL;
    made->held = weft_ref(held);
    if (!weft_memory_is_stale(held))
        made->command.flags |= WEFT_COMMAND_BRIEF;
    return &made->command;
}
