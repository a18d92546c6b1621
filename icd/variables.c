/* cl_intel_global_variable_access: the host reads and writes a program's variables by name. */
#include "runtime/exec/variables.h"

#include "icd/api.h"
#include "icd/check.h"
#include "runtime/core/program.h"

#include <inttypes.h>
#include <string.h>

enum { COMMAND_READ_VARIABLE = 0x418E, COMMAND_WRITE_VARIABLE = 0x418F };

/* With a reference, or null. A partition may use its parent's. */
static struct weft_module *executable_for(cl_program program, cl_device_id device)
{
    struct weft_module *module = NULL;
    weft_lock(WEFT_LOCK_OF(PROGRAMS));
    for (; device && !module; device = device->parent) {
        const struct weft_device_program *built = weft_program_for(program, device);
        module = built ? weft_module_ref(weft_device_executable(built)) : NULL;
    }
    weft_unlock(WEFT_LOCK_OF(PROGRAMS));
    return module;
}

/* Makes the copy's offset one in the whole block. */
static cl_int locate(cl_context context, const char *name, struct weft_variable_copy *copy)
{
    const struct weft_binary *binary = &copy->module->binary;
    for (size_t i = 0; i < binary->variable_count; i++) {
        const struct weft_variable_description *variable = &binary->variables[i];
        if (strcmp(variable->name, name) != 0)
            continue;
        if (copy->offset > variable->size || copy->size > variable->size - copy->offset)
            return weft_error(context, CL_INVALID_VALUE,
                              "offset is %" PRIu64 " and size is %zu, but '%.200s' has %" PRIu64
                              " bytes",
                              copy->offset, copy->size, name, variable->size);
        copy->offset += variable->offset;
        return CL_SUCCESS;
    }
    return weft_error(context, CL_INVALID_ARG_VALUE, "the program exports no variable '%.200s'",
                      name);
}

static cl_int enqueue_copy(const struct weft_enqueue *enqueue, cl_program program, const char *name,
                           struct weft_variable_copy copy)
{
    cl_int status = weft_check_enqueue(enqueue);
    if (status != CL_SUCCESS || (status = weft_check_handle(program, WEFT_PROGRAM)))
        return status;
    cl_command_queue queue = enqueue->queue;
    if (program->context != queue->context)
        return weft_error(queue->context, CL_INVALID_CONTEXT,
                          "the program and the queue have different contexts");
    if (!name || !copy.host)
        return weft_error(queue->context, CL_INVALID_VALUE, "%s is null", name ? "ptr" : "name");
    copy.module = executable_for(program, queue->device);
    if (!copy.module)
        return weft_error(queue->context, CL_INVALID_PROGRAM_EXECUTABLE,
                          "the program is not built for the queue's device");
    cl_command_type type = copy.writes ? COMMAND_WRITE_VARIABLE : COMMAND_READ_VARIABLE;
    status = locate(queue->context, name, &copy);
    if (status == CL_SUCCESS)
        status = weft_submit_new(weft_variable_command(queue, type, &copy), enqueue);
    weft_module_unref(copy.module);
    return status;
}

static cl_int enqueue_read(cl_command_queue queue, cl_program program, const char *name,
                           cl_bool blocking, size_t size, size_t offset, void *host,
                           cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, blocking};
    return enqueue_copy(&enqueue, program, name,
                        (struct weft_variable_copy){NULL, offset, host, size, false});
}

static cl_int enqueue_write(cl_command_queue queue, cl_program program, const char *name,
                            cl_bool blocking, size_t size, size_t offset, const void *host,
                            cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, blocking};
    return enqueue_copy(&enqueue, program, name,
                        (struct weft_variable_copy){NULL, offset, (void *)host, size, true});
}

void weft_add_variables_api(cl_icd_dispatch *table)
{
    (void)table;
    WEFT_ADD_EXTENSION(cl_intel_global_variable_access, clEnqueueReadGlobalVariableINTEL,
                       enqueue_read);
    WEFT_ADD_EXTENSION(cl_intel_global_variable_access, clEnqueueWriteGlobalVariableINTEL,
                       enqueue_write);
}
