/* Queries about programs and their builds. */
#include "icd/api.h"
#include "icd/check.h"
#include "icd/info.h"
#include "runtime/base/locks.h"
#include "runtime/core/program.h"

#include <stdlib.h>
#include <string.h>

/* So that a query may use it, and explain an error, with no lock held. */
static struct weft_module *hold_module(cl_program program, const struct weft_device_program *built)
{
    weft_lock(WEFT_LOCK_OF(PROGRAMS));
    struct weft_module *module =
        weft_module_ref(built ? built->module : weft_program_executable(program));
    weft_unlock(WEFT_LOCK_OF(PROGRAMS));
    return module;
}

/* Each of these queries gives a word for each device. */
static cl_int describe_devices(const struct weft_info *out, cl_program program, cl_uint name)
{
    cl_int status = weft_info_reserve(out, program->device_count * sizeof(void *));
    for (cl_uint i = 0; status == CL_SUCCESS && out->value && i < program->device_count; i++) {
        struct weft_module *module = hold_module(program, &program->devices[i]);
        if (name == CL_PROGRAM_DEVICES)
            ((cl_device_id *)out->value)[i] = program->devices[i].device;
        else if (name == CL_PROGRAM_BINARY_SIZES)
            ((size_t *)out->value)[i] = module ? module->size : 0;
        else if (module && ((void **)out->value)[i])
            memcpy(((void **)out->value)[i], module->bytes, module->size);
        weft_module_unref(module);
    }
    return status;
}

static cl_int list_kernels(const struct weft_info *out, const struct weft_binary *binary)
{
    size_t size = !binary->kernel_count;
    for (size_t i = 0; i < binary->kernel_count; i++)
        size += strlen(binary->kernels[i].name) + 1;
    cl_int status = weft_info_reserve(out, size);
    char *end = out->value;
    if (status != CL_SUCCESS || !end)
        return status;
    *end = '\0';
    for (size_t i = 0; i < binary->kernel_count; i++)
        end = stpcpy(stpcpy(end, i ? ";" : ""), binary->kernels[i].name);
    return CL_SUCCESS;
}

static cl_int describe_executable(const struct weft_info *out, cl_program program, cl_uint name)
{
    struct weft_module *module = hold_module(program, NULL);
    if (!module)
        return weft_error(out->context, CL_INVALID_PROGRAM_EXECUTABLE,
                          "the program has not been built into an executable");
    cl_int status;
    switch (name) {
    case CL_PROGRAM_NUM_KERNELS: status = weft_info_size(out, module->binary.kernel_count); break;
    case CL_PROGRAM_KERNEL_NAMES: status = list_kernels(out, &module->binary); break;
    default: status = weft_info_bool(out, false); break;
    }
    weft_module_unref(module);
    return status;
}

static cl_int get_program_info(cl_program program, cl_program_info name, size_t capacity,
                               void *value, size_t *size_ret)
{
    cl_int status = weft_check_handle(program, WEFT_PROGRAM);
    if (status != CL_SUCCESS)
        return status;
    const struct weft_info *out = &(struct weft_info){program->context, capacity, value, size_ret};
    const char *source = program->origin == WEFT_FROM_SOURCE ? program->text : "";
    size_t il_size = program->origin == WEFT_FROM_IL ? program->text_size : 0;
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return weft_info_uint(out, weft_reference_count(program));
    case CL_PROGRAM_CONTEXT: return weft_info_handle(out, program->context);
    case CL_PROGRAM_NUM_DEVICES: return weft_info_uint(out, program->device_count);
    case CL_PROGRAM_SOURCE: return weft_info_string(out, source);
    case CL_PROGRAM_IL: return weft_info_bytes(out, program->text, il_size);
    case CL_PROGRAM_DEVICES:
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES: return describe_devices(out, program, name);
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: return describe_executable(out, program, name);
    default: return weft_info_unknown(out, name);
    }
}

static cl_int give_text(const struct weft_info *out, char *const *text)
{
    weft_lock(WEFT_LOCK_OF(PROGRAMS));
    char *copy = strdup(*text ? *text : "");
    weft_unlock(WEFT_LOCK_OF(PROGRAMS));
    cl_int status = copy ? weft_info_string(out, copy) : weft_out_of_memory(out->context);
    free(copy);
    return status;
}

static cl_int get_program_build_info(cl_program program, cl_device_id device,
                                     cl_program_build_info name, size_t capacity, void *value,
                                     size_t *size_ret)
{
    cl_int status = weft_check_handle(program, WEFT_PROGRAM);
    if (status != CL_SUCCESS)
        return status;
    const struct weft_device_program *built = weft_program_for(program, device);
    if (!built)
        return weft_error(program->context, CL_INVALID_DEVICE,
                          "%p is not one of the program's devices", (void *)device);
    const struct weft_info *out = &(struct weft_info){program->context, capacity, value, size_ret};
    weft_lock(WEFT_LOCK_OF(PROGRAMS));
    cl_build_status progress = built->status;
    cl_program_binary_type type = built->module ? built->module->binary.type : 0;
    size_t variable_bytes = built->module ? built->module->binary.variable_bytes : 0;
    weft_unlock(WEFT_LOCK_OF(PROGRAMS));
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return weft_info_int(out, progress);
    case CL_PROGRAM_BUILD_OPTIONS: return give_text(out, &built->options);
    case CL_PROGRAM_BUILD_LOG: return give_text(out, &built->log);
    case CL_PROGRAM_BINARY_TYPE: return weft_info_uint(out, type);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: return weft_info_size(out, variable_bytes);
    default: return weft_info_unknown(out, name);
    }
}

void weft_add_program_info_api(cl_icd_dispatch *table)
{
    table->clGetProgramInfo = get_program_info;
    table->clGetProgramBuildInfo = get_program_build_info;
}
