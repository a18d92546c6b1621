/* Making programs. */
#include "runtime/core/program.h"

#include "abi/spirv.h"
#include "icd/api.h"
#include "icd/check.h"
#include "icd/program.h"

#include <stdlib.h>
#include <string.h>

cl_int weft_check_device_list(cl_context context, cl_uint count, const cl_device_id *devices)
{
    if (!devices != !count)
        return weft_error(context, CL_INVALID_VALUE, "num_devices is %u, but device_list is %s",
                          count, devices ? "not null" : "null");
    for (cl_uint i = 0; i < count; i++)
        if (!weft_context_has_device(context, devices[i]))
            return weft_error(context, CL_INVALID_DEVICE,
                              "device_list[%u] is not a device of the context", i);
    return CL_SUCCESS;
}

/* Takes `text` over. */
static cl_program create_with_text(cl_context context, enum weft_origin origin, char *text,
                                   size_t size, cl_int *errcode_ret)
{
    cl_program program =
        text ? weft_program_new(context, origin, context->devices, context->device_count) : NULL;
    if (!program) {
        free(text);
        return weft_created(NULL, weft_out_of_memory(context), errcode_ret);
    }
    text[size] = '\0';
    program->text = text;
    program->text_size = size;
    return weft_created(program, CL_SUCCESS, errcode_ret);
}

static size_t piece_length(const char **strings, const size_t *lengths, cl_uint index)
{
    return lengths && lengths[index] ? lengths[index] : strlen(strings[index]);
}

/* Applications often count a string's NUL in its length. */
static size_t append_without_nuls(char *text, size_t size, const char *piece, size_t length)
{
    for (const char *end = piece + length; piece < end; piece++) {
        size_t stretch = strnlen(piece, end - piece);
        memcpy(text + size, piece, stretch);
        size += stretch;
        piece += stretch;
    }
    return size;
}

static cl_program create_with_source(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status == CL_SUCCESS && (!count || !strings))
        status = weft_error(context, CL_INVALID_VALUE, "there must be at least one source string");
    size_t room = 1;
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++) {
        if (!strings[i])
            status = weft_error(context, CL_INVALID_VALUE, "strings[%u] is null", i);
        else if (__builtin_add_overflow(room, piece_length(strings, lengths, i), &room))
            status = weft_out_of_memory(context);
    }
    if (status != CL_SUCCESS)
        return weft_created(NULL, status, errcode_ret);
    char *text = malloc(room);
    size_t size = 0;
    for (cl_uint i = 0; text && i < count; i++)
        size = append_without_nuls(text, size, strings[i], piece_length(strings, lengths, i));
    return create_with_text(context, WEFT_FROM_SOURCE, text, size, errcode_ret);
}

static cl_int check_il_support(cl_context context)
{
    if (weft_has_feature(WEFT_cl_khr_il_program))
        return CL_SUCCESS;
    return weft_error(context, CL_INVALID_OPERATION, "the device takes no IL");
}

static cl_program create_with_il(cl_context context, const void *il, size_t size,
                                 cl_int *errcode_ret)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status == CL_SUCCESS)
        status = check_il_support(context);
    const char *fault = il ? weft_spirv_fault((struct weft_bytes){il, size}) : "il is null";
    if (status == CL_SUCCESS && fault)
        status = weft_error(context, CL_INVALID_VALUE, "the IL is no SPIR-V module: %s", fault);
    if (status != CL_SUCCESS)
        return weft_created(NULL, status, errcode_ret);
    char *copy = malloc(size + 1);
    if (copy)
        memcpy(copy, il, size);
    return create_with_text(context, WEFT_FROM_IL, copy, size, errcode_ret);
}

static cl_int load_binary(cl_program program, cl_uint index, const void *bytes, size_t size)
{
    cl_context context = program->context;
    struct weft_device_program *built = &program->devices[index];
    if (!bytes || !size)
        return weft_error(context, CL_INVALID_VALUE, "binaries[%u] is null or empty", index);
    switch (weft_module_new(bytes, size, &built->given)) {
    case WEFT_IO_OK: built->module = weft_module_ref(built->given); return CL_SUCCESS;
    case WEFT_IO_NO_MEMORY: return weft_out_of_memory(context);
    case WEFT_IO_TOO_NEW:
        return weft_error(context, CL_INVALID_BINARY, "binaries[%u] needs a later release of Weft",
                          index);
    default:
        return weft_error(context, CL_INVALID_BINARY,
                          "binaries[%u] is not a program binary of Weft's, or is damaged", index);
    }
}

static cl_int check_required_devices(cl_context context, cl_uint count, const cl_device_id *devices)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS)
        return status;
    if (!count)
        return weft_error(context, CL_INVALID_VALUE, "there must be at least one device");
    return weft_check_device_list(context, count, devices);
}

static cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *errcode_ret)
{
    cl_int status = check_required_devices(context, count, devices);
    if (status == CL_SUCCESS && (!sizes || !binaries))
        status = weft_error(context, CL_INVALID_VALUE, "lengths and binaries must not be null");
    if (status != CL_SUCCESS)
        return weft_created(NULL, status, errcode_ret);
    cl_program program = weft_program_new(context, WEFT_FROM_BINARY, devices, count);
    if (!program)
        return weft_created(NULL, weft_out_of_memory(context), errcode_ret);
    for (cl_uint i = 0; i < count; i++) {
        cl_int loaded = load_binary(program, i, binaries[i], sizes[i]);
        if (statuses)
            statuses[i] = loaded;
        if (status == CL_SUCCESS)
            status = loaded;
    }
    if (status == CL_SUCCESS)
        return weft_created(program, status, errcode_ret);
    weft_release(program);
    return weft_created(NULL, status, errcode_ret);
}

static cl_program create_with_built_in_kernels(cl_context context, cl_uint count,
                                               const cl_device_id *devices, const char *names,
                                               cl_int *errcode_ret)
{
    cl_int status = check_required_devices(context, count, devices);
    if (status == CL_SUCCESS)
        status = weft_error(context, CL_INVALID_VALUE,
                            "kernel_names is '%.200s', but the device has no built-in kernels",
                            names ? names : "");
    return weft_created(NULL, status, errcode_ret);
}

static cl_int retain_program(cl_program program)
{
    return weft_retain_checked(program, WEFT_PROGRAM);
}

static cl_int release_program(cl_program program)
{
    return weft_release_checked(program, WEFT_PROGRAM);
}

static cl_int set_release_callback(cl_program program,
                                   void(CL_CALLBACK *callback)(cl_program, void *), void *user_data)
{
    (void)callback;
    (void)user_data;
    cl_int status = weft_check_handle(program, WEFT_PROGRAM);
    if (status != CL_SUCCESS)
        return status;
    return weft_error(program->context, CL_INVALID_OPERATION,
                      "the device runs no destructors of program variables");
}

static cl_int set_specialization_constant(cl_program program, cl_uint id, size_t size,
                                          const void *value)
{
    cl_int status = weft_check_handle(program, WEFT_PROGRAM);
    if (status != CL_SUCCESS || (status = check_il_support(program->context)))
        return status;
    cl_context context = program->context;
    if (program->origin != WEFT_FROM_IL)
        return weft_error(context, CL_INVALID_PROGRAM, "the program was not made from IL");
    size_t wanted =
        weft_spirv_constant_size((struct weft_bytes){program->text, program->text_size}, id);
    if (!wanted)
        return weft_error(context, CL_INVALID_SPEC_ID, "the module has no constant of ID %u", id);
    if (!value || size != wanted)
        return weft_error(context, CL_INVALID_VALUE,
                          "constant %u takes %zu bytes, but was given %zu at %p", id, wanted, size,
                          value);
    struct weft_specialisation constant = {.id = id, .size = (uint32_t)size};
    memcpy(&constant.value, value, size);
    return weft_program_specialise(program, constant) ? CL_SUCCESS : weft_out_of_memory(context);
}

void weft_add_program_api(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = create_with_source;
    table->clCreateProgramWithIL = create_with_il;
    table->clCreateProgramWithBinary = create_with_binary;
    table->clCreateProgramWithBuiltInKernels = create_with_built_in_kernels;
    table->clRetainProgram = retain_program;
    table->clReleaseProgram = release_program;
    table->clSetProgramReleaseCallback = set_release_callback;
    table->clSetProgramSpecializationConstant = set_specialization_constant;
    WEFT_ADD_EXTENSION(cl_khr_il_program, clCreateProgramWithILKHR, create_with_il);
}
