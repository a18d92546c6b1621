/* Commands that copy between the host and a program's variables. */
#ifndef WEFT_RUNTIME_EXEC_VARIABLES_H
#define WEFT_RUNTIME_EXEC_VARIABLES_H

#include "runtime/jit/module.h"
#include "runtime/queue/command.h"

struct weft_variable_copy {
    struct weft_module *module;
    uint64_t offset; /* in its block of variables */
    void *host;
    size_t size;
    bool writes; /* to the variable */
};

/* Null if memory runs out. */
struct weft_command *weft_variable_command(cl_command_queue queue, cl_command_type type,
                                           const struct weft_variable_copy *copy);

#endif
