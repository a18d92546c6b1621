#include "runtime/exec/variables.h"

#include "runtime/exec/grid.h"

#include <string.h>

struct variable_command {
    struct weft_command command;
    struct weft_variable_copy copy;
};

static cl_int run(struct weft_command *command)
{
    const struct weft_variable_copy *copy = &((struct variable_command *)command)->copy;
    cl_int status = weft_prepare_variables(copy->module, command->event.context);
    if (status != CL_SUCCESS)
        return status;
    char *variable = (char *)copy->module->variables + copy->offset;
    memmove(copy->writes ? variable : copy->host, copy->writes ? copy->host : variable, copy->size);
    return CL_SUCCESS;
}

static void release(struct weft_command *command)
{
    weft_module_unref(((struct variable_command *)command)->copy.module);
}

struct weft_command *weft_variable_command(cl_command_queue queue, cl_command_type type,
                                           const struct weft_variable_copy *copy)
{
    static const struct weft_command_kind kind = {.run = run, .release = release};
    struct variable_command *made = weft_command_new(queue, type, &kind, sizeof *made);
    if (!made)
        return NULL;
    made->copy = *copy;
    weft_module_ref(copy->module);
    return &made->command;
}
