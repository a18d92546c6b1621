#include "runtime/queue/command.h"
#include "runtime/sanitize/calls.h"
#include "runtime/sanitize/check.h"

void weft_check_submitted(struct weft_command *command, const struct weft_enqueue *enqueue)
{
    (void)enqueue;
    command->checks = weft_caller();
}

cl_int weft_check_run(struct weft_command *command)
{
    struct weft_activity activity = {.caller = command->checks};
    weft_begin_activity(&activity);
    cl_int status = command->kind->run ? command->kind->run(command) : CL_SUCCESS;
    weft_end_activity(&activity);
    return status;
}
