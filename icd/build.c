/* Building, compiling and linking programs. Each call finishes before it returns. */
#include "icd/api.h"
#include "icd/check.h"
#include "icd/program.h"
#include "runtime/base/locks.h"
#include "runtime/core/program.h"
#include "runtime/jit/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void(CL_CALLBACK *build_callback)(cl_program program, void *user_data);

/* The arguments that the three calls share. */
struct call {
    cl_uint device_count;
    const cl_device_id *devices;
    build_callback callback;
    void *user_data;
};

static const struct {
    cl_int failed, invalid_options;
} codes[] = {
    [WEFT_REQUEST_BUILD] = {CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS},
    [WEFT_REQUEST_COMPILE] = {CL_COMPILE_PROGRAM_FAILURE, CL_INVALID_COMPILER_OPTIONS},
    [WEFT_REQUEST_LINK] = {CL_LINK_PROGRAM_FAILURE, CL_INVALID_LINKER_OPTIONS},
};

static cl_int check_call(cl_context context, const struct call *call)
{
    if (!call->callback && call->user_data)
        return weft_error(context, CL_INVALID_VALUE, "user_data is given without pfn_notify");
    return weft_check_device_list(context, call->device_count, call->devices);
}

static cl_int check_program_call(cl_program program, const struct call *call)
{
    cl_int status = weft_check_handle(program, WEFT_PROGRAM);
    if (status != CL_SUCCESS || (status = check_call(program->context, call)))
        return status;
    for (cl_uint i = 0; i < call->device_count; i++)
        if (!weft_program_for(program, call->devices[i]))
            return weft_error(program->context, CL_INVALID_DEVICE,
                              "device_list[%u] is not one of the program's devices", i);
    return CL_SUCCESS;
}

/* Quotes the log's first error, or else its first line. */
static cl_int explain_failure(cl_program program, cl_int code)
{
    char line[400] = "the build log says why";
    weft_lock(WEFT_LOCK_OF(PROGRAMS));
    for (cl_uint i = 0; i < program->device_count; i++) {
        const char *log = program->devices[i].log;
        if (program->devices[i].status != CL_BUILD_ERROR || !log || !*log)
            continue;
        const char *start = strstr(log, "error: ");
        while (start && start > log && start[-1] != '\n')
            start--;
        start = start ? start : log;
        snprintf(line, sizeof line, "%.*s", (int)strcspn(start, "\n"), start);
    }
    weft_unlock(WEFT_LOCK_OF(PROGRAMS));
    return weft_error(program->context, code, "%s", line);
}

static cl_int run_build(cl_program program, const struct call *call, struct weft_request request,
                        struct weft_module *const *inputs)
{
    if (!weft_program_begin_build(program, call->devices, call->device_count))
        return weft_error(program->context, CL_INVALID_OPERATION,
                          "the program is being built, or still has kernel objects");
    request.options = request.options ? request.options : "";
    switch (weft_program_build(program, &request, inputs)) {
    case WEFT_REPLY_OK:
        if (weft_hooks)
            weft_hooks->built(program);
        return CL_SUCCESS;
    case WEFT_REPLY_NO_MEMORY: return explain_failure(program, CL_OUT_OF_HOST_MEMORY);
    case WEFT_REPLY_INVALID_OPTIONS:
        return explain_failure(program, codes[request.kind].invalid_options);
    case WEFT_REPLY_INVALID_BINARY:
        return explain_failure(program, inputs ? CL_LINK_PROGRAM_FAILURE : CL_INVALID_BINARY);
    default: return explain_failure(program, codes[request.kind].failed);
    }
}

/* The callback is for work that began, and may release the program. */
static cl_int notify(cl_program program, const struct call *call, enum weft_request_kind kind,
                     cl_int status)
{
    if (call->callback && (status == CL_SUCCESS || status == codes[kind].failed))
        call->callback(program, call->user_data);
    return status;
}

static cl_int build_program(cl_program program, cl_uint device_count, const cl_device_id *devices,
                            const char *options, build_callback callback, void *user_data)
{
    struct call call = {device_count, devices, callback, user_data};
    cl_int status = check_program_call(program, &call);
    if (status != CL_SUCCESS)
        return status;
    if (program->origin == WEFT_FROM_LINKING)
        return weft_error(program->context, CL_INVALID_OPERATION,
                          "a program from clLinkProgram cannot be built");
    struct weft_request request = {.kind = WEFT_REQUEST_BUILD, .options = options};
    return notify(program, &call, request.kind, run_build(program, &call, request, NULL));
}

static cl_int gather_header(cl_context context, cl_program header, const char *name, cl_uint index,
                            struct weft_embedded_header *gathered)
{
    if (!weft_object_is(header, WEFT_PROGRAM) || header->origin != WEFT_FROM_SOURCE)
        return weft_error(context, CL_INVALID_PROGRAM,
                          "input_headers[%u] is not a program made from source", index);
    if (header->context != context)
        return weft_error(context, CL_INVALID_CONTEXT, "input_headers[%u] is of another context",
                          index);
    if (!name)
        return weft_error(context, CL_INVALID_VALUE, "header_include_names[%u] is null", index);
    *gathered = (struct weft_embedded_header){name, {header->text, header->text_size}};
    return CL_SUCCESS;
}

static cl_int compile_program(cl_program program, cl_uint device_count, const cl_device_id *devices,
                              const char *options, cl_uint header_count, const cl_program *headers,
                              const char **names, build_callback callback, void *user_data)
{
    struct call call = {device_count, devices, callback, user_data};
    cl_int status = check_program_call(program, &call);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = program->context;
    if (!header_count != !headers || !header_count != !names)
        return weft_error(context, CL_INVALID_VALUE,
                          "num_input_headers is %u, so the headers and their names must %s null",
                          header_count, header_count ? "not be" : "be");
    if (program->origin != WEFT_FROM_SOURCE && program->origin != WEFT_FROM_IL)
        return weft_error(context, CL_INVALID_OPERATION, "the program has no source or IL");
    if (program->origin == WEFT_FROM_IL)
        header_count = 0;
    struct weft_embedded_header *gathered = calloc(header_count + (size_t)1, sizeof *gathered);
    if (!gathered)
        return weft_out_of_memory(context);
    for (cl_uint i = 0; status == CL_SUCCESS && i < header_count; i++)
        status = gather_header(context, headers[i], names[i], i, &gathered[i]);
    struct weft_request request = {.kind = WEFT_REQUEST_COMPILE,
                                   .options = options,
                                   .headers = gathered,
                                   .header_count = header_count};
    if (status == CL_SUCCESS)
        status = run_build(program, &call, request, NULL);
    free(gathered);
    return notify(program, &call, request.kind, status);
}

static cl_int check_link(cl_context context, const struct call *call, cl_uint count,
                         const cl_program *inputs)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS || (status = check_call(context, call)))
        return status;
    if (!count || !inputs)
        return weft_error(context, CL_INVALID_VALUE, "there must be at least one input program");
    for (cl_uint i = 0; i < count; i++) {
        if (!weft_object_is(inputs[i], WEFT_PROGRAM))
            return weft_error(context, CL_INVALID_PROGRAM, "input_programs[%u] is no program", i);
        if (inputs[i]->context != context)
            return weft_error(context, CL_INVALID_CONTEXT,
                              "input_programs[%u] is of another context", i);
    }
    return CL_SUCCESS;
}

static struct weft_module *hold_linkable(cl_program input, cl_device_id device)
{
    const struct weft_device_program *built = weft_program_for(input, device);
    struct weft_module *module = NULL;
    weft_lock(WEFT_LOCK_OF(PROGRAMS));
    if (built && built->status != CL_BUILD_IN_PROGRESS && built->module &&
        built->module->binary.type != WEFT_BINARY_EXECUTABLE)
        module = weft_module_ref(built->module);
    weft_unlock(WEFT_LOCK_OF(PROGRAMS));
    return module;
}

/* For each device, all of the inputs or none must be ready; and all for at least one. */
static cl_int gather_inputs(cl_program program, cl_uint count, const cl_program *inputs,
                            struct weft_module **modules)
{
    bool links_any = false;
    cl_uint lacking = 0;
    for (cl_uint device = 0; device < program->device_count; device++) {
        cl_uint found = 0;
        for (cl_uint i = 0; i < count; i++, modules++) {
            *modules = hold_linkable(inputs[i], program->devices[device].device);
            found += *modules != NULL;
            lacking = *modules ? lacking : i;
        }
        if (found && found < count) {
            links_any = false;
            break;
        }
        links_any |= found == count;
    }
    if (links_any)
        return CL_SUCCESS;
    return weft_error(program->context, CL_INVALID_OPERATION,
                      "input_programs[%u] holds no compiled object or library", lacking);
}

static cl_int link_inputs(cl_program program, const struct call *call, const char *options,
                          cl_uint count, const cl_program *inputs)
{
    size_t total = (size_t)count * program->device_count;
    struct weft_module **modules = (struct weft_module **)calloc(total, sizeof *modules);
    if (!modules)
        return weft_out_of_memory(program->context);
    struct weft_request request = {
        .kind = WEFT_REQUEST_LINK, .options = options, .input_count = count};
    cl_int status = gather_inputs(program, count, inputs, modules);
    if (status == CL_SUCCESS)
        status = run_build(program, call, request, modules);
    for (size_t i = 0; i < total; i++)
        weft_module_unref(modules[i]);
    free((void *)modules);
    return status;
}

static cl_program link_program(cl_context context, cl_uint device_count,
                               const cl_device_id *devices, const char *options, cl_uint count,
                               const cl_program *inputs, build_callback callback, void *user_data,
                               cl_int *errcode_ret)
{
    struct call call = {device_count, devices, callback, user_data};
    cl_int status = check_link(context, &call, count, inputs);
    if (status != CL_SUCCESS)
        return weft_created(NULL, status, errcode_ret);
    cl_program program =
        weft_program_new(context, WEFT_FROM_LINKING, devices ? devices : context->devices,
                         devices ? device_count : context->device_count);
    if (!program)
        return weft_created(NULL, weft_out_of_memory(context), errcode_ret);
    status = link_inputs(program, &call, options, count, inputs);
    /* A failed link still gives a program, for its log. */
    if (status == CL_SUCCESS || status == CL_LINK_PROGRAM_FAILURE)
        return weft_created(program, notify(program, &call, WEFT_REQUEST_LINK, status),
                            errcode_ret);
    weft_release(program);
    return weft_created(NULL, status, errcode_ret);
}

static cl_int unload_compiler(void)
{
    weft_compiler_dismiss();
    return CL_SUCCESS;
}

static cl_int unload_platform_compiler(cl_platform_id platform)
{
    cl_int status = weft_check_handle(platform, WEFT_PLATFORM);
    return status == CL_SUCCESS ? unload_compiler() : status;
}

void weft_add_build_api(cl_icd_dispatch *table)
{
    table->clBuildProgram = build_program;
    table->clCompileProgram = compile_program;
    table->clLinkProgram = link_program;
    table->clUnloadCompiler = unload_compiler;
    table->clUnloadPlatformCompiler = unload_platform_compiler;
}
