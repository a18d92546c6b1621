#include "runtime/core/program.h"

#include "runtime/base/locks.h"

#include <stdlib.h>

static void destroy(void *object)
{
    cl_program program = object;
    for (cl_uint i = 0; i < program->device_count; i++) {
        struct weft_device_program *built = &program->devices[i];
        weft_module_unref(built->given);
        weft_module_unref(built->module);
        free(built->options);
        free(built->log);
    }
    free(program->specialisations);
    free(program->text);
    weft_unref(program->context);
    weft_object_free(program);
}

cl_program weft_program_new(cl_context context, enum weft_origin origin,
                            const cl_device_id *devices, cl_uint device_count)
{
    cl_program program = calloc(1, sizeof *program + device_count * sizeof *program->devices);
    if (!program)
        return NULL;
    weft_object_init(&program->object, WEFT_PROGRAM, destroy);
    program->context = weft_ref(context);
    program->origin = origin;
    program->device_count = device_count;
    for (cl_uint i = 0; i < device_count; i++)
        program->devices[i] =
            (struct weft_device_program){.device = devices[i], .status = CL_BUILD_NONE};
    return program;
}

struct weft_device_program *weft_program_for(cl_program program, cl_device_id device)
{
    for (cl_uint i = 0; i < program->device_count; i++)
        if (program->devices[i].device == device)
            return &program->devices[i];
    return NULL;
}

struct weft_module *weft_device_executable(const struct weft_device_program *built)
{
    bool is_executable = built->status == CL_BUILD_SUCCESS && built->module &&
                         built->module->binary.type == WEFT_BINARY_EXECUTABLE;
    return is_executable ? built->module : NULL;
}

struct weft_module *weft_program_executable(cl_program program)
{
    struct weft_module *module = NULL;
    for (cl_uint i = 0; i < program->device_count && !module; i++)
        module = weft_device_executable(&program->devices[i]);
    return module;
}

bool weft_program_specialise(cl_program program, struct weft_specialisation value)
{
    weft_lock(WEFT_LOCK_OF(PROGRAMS));
    size_t index = 0;
    size_t count = program->specialisation_count;
    while (index < count && program->specialisations[index].id != value.id)
        index++;
    struct weft_specialisation *all =
        reallocarray(program->specialisations, count + 1, sizeof *all);
    if (all) {
        all[index] = value;
        program->specialisations = all;
        program->specialisation_count += index == count;
    }
    weft_unlock(WEFT_LOCK_OF(PROGRAMS));
    return all != NULL;
}
