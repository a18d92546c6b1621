/* The steps of a request: options, then source, SPIR-V or inputs to link, then the binary. */
#include "compiler/frontend/build.h"

#include "abi/listing.h"
#include "compiler/program/values.h"
#include "compiler/spirv/spirv.h"

#include <llvm-c/BitWriter.h>
#include <stdlib.h>

static void log_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *log)
{
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *description = LLVMGetDiagInfoDescription(diagnostic);
    weft_text_print(log, "error: %s\n", description);
    LLVMDisposeMessage(description);
}

LLVMContextRef weft_create_context(struct weft_text *log)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, log_diagnostic, log);
    LLVMContextSetDiscardValueNames(context, true);
    return context;
}

void weft_mark_functions(LLVMModuleRef module, unsigned option_flags)
{
    WEFT_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        if (option_flags & WEFT_OPTION_RELAXED_MATH)
            weft_add_mark(function, WEFT_RELAXED_MATH_ATTRIBUTE);
        if (option_flags & WEFT_OPTION_FLUSH_DENORMALS)
            weft_add_mark(function, WEFT_FLUSH_DENORMALS_ATTRIBUTE);
        if (option_flags & WEFT_OPTION_UNIFORM_GROUPS && weft_is_kernel(function))
            weft_add_mark(function, WEFT_UNIFORM_GROUPS_ATTRIBUTE);
    }
}

static void start_binary(struct weft_build *build)
{
    const struct weft_request *request = build->request;
    unsigned flags = build->options.flags;
    build->binary = (struct weft_binary){
        .type = request->kind == WEFT_REQUEST_COMPILE ? WEFT_BINARY_OBJECT
                : flags & WEFT_OPTION_CREATE_LIBRARY  ? WEFT_BINARY_LIBRARY
                                                      : WEFT_BINARY_EXECUTABLE,
        .flags = (flags & WEFT_OPTION_DEBUG_INFO ? WEFT_BINARY_DEBUG_INFO : 0) |
                 (flags & WEFT_OPTION_NO_OPTIMISING ? WEFT_BINARY_NO_OPTIMISING : 0) |
                 (flags & WEFT_OPTION_ARGUMENT_INFO ? WEFT_BINARY_ARGUMENT_INFO : 0) |
                 (flags & WEFT_OPTION_LINK_OPTIONS ? WEFT_BINARY_LINK_OPTIONS : 0) |
                 (request->il.size ? WEFT_BINARY_FROM_IL : 0),
        .options = request->options,
        .source = request->source,
    };
}

static enum weft_reply_status make_module(struct weft_build *build)
{
    const struct weft_request *request = build->request;
    if (request->input_count || request->kind == WEFT_REQUEST_LINK)
        return weft_link_inputs(build);
    size_t size = request->source.size + request->il.size;
    if (size > WEFT_MAX_SOURCE_BYTES) {
        weft_text_print(&build->log, "error: the program has %zu bytes; the limit is %zu MiB\n",
                        size, WEFT_MAX_SOURCE_BYTES >> 20);
        return WEFT_REPLY_FAILED;
    }
    if (!(request->il.size ? weft_read_spirv(build) : weft_compile_source(build)))
        return WEFT_REPLY_FAILED;
    weft_mark_functions(build->module, build->options.flags);
    return WEFT_REPLY_OK;
}

static enum weft_reply_status write_binary(struct weft_build *build, struct weft_bytes *result)
{
    LLVMMemoryBufferRef ir = LLVMWriteBitcodeToMemoryBuffer(build->module);
    build->binary.ir = (struct weft_bytes){LLVMGetBufferStart(ir), LLVMGetBufferSize(ir)};
    void *bytes;
    size_t size;
    enum weft_io written = weft_binary_write(&build->binary, &bytes, &size);
    build->binary.ir = (struct weft_bytes){0};
    LLVMDisposeMemoryBuffer(ir);
    if (written != WEFT_IO_OK) {
        weft_text_print(&build->log, "error: the program's binary, of %zu bytes, is too large\n",
                        size);
        return written == WEFT_IO_NO_MEMORY ? WEFT_REPLY_NO_MEMORY : WEFT_REPLY_FAILED;
    }
    *result = (struct weft_bytes){weft_pool_copy(&build->pool, bytes, size), size};
    free(bytes);
    return WEFT_REPLY_OK;
}

static bool rebuilds_executable(const struct weft_request *request)
{
    struct weft_binary input;
    if (request->kind != WEFT_REQUEST_BUILD || request->input_count != 1 ||
        weft_binary_read(request->inputs[0].binary.data, request->inputs[0].binary.size, &input) !=
            WEFT_IO_OK)
        return false;
    bool is_executable = input.type == WEFT_BINARY_EXECUTABLE;
    weft_binary_free(&input);
    return is_executable;
}

static enum weft_reply_status make_binary(struct weft_build *build, struct weft_bytes *result)
{
    const struct weft_request *request = build->request;
    if (!weft_parse_options(request->options, request->kind == WEFT_REQUEST_LINK, &build->options,
                            &build->pool, &build->log))
        return WEFT_REPLY_INVALID_OPTIONS;
    if (request->lacks & WEFT_LACKS_EXACT_DIVISION &&
        weft_words_have(&build->options.clang, "-cl-fp32-correctly-rounded-divide-sqrt")) {
        weft_text_print(&build->log,
                        "error: the device lacks CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT\n");
        return WEFT_REPLY_FAILED;
    }
    if (rebuilds_executable(request)) { /* it keeps the options that it was made with */
        *result = request->inputs[0].binary;
        return WEFT_REPLY_OK;
    }
    start_binary(build);
    enum weft_reply_status status = make_module(build);
    if (status != WEFT_REPLY_OK)
        return status;
    if (build->binary.type == WEFT_BINARY_EXECUTABLE && !weft_finish_executable(build))
        return WEFT_REPLY_FAILED;
    return write_binary(build, result);
}

void weft_run_build(struct weft_build *build, const struct weft_request *request,
                    struct weft_reply *reply)
{
    *build = (struct weft_build){.request = request};
    build->context = weft_create_context(&build->log);
    struct weft_bytes binary = {0};
    enum weft_reply_status status = make_binary(build, &binary);
    *reply = (struct weft_reply){
        .status = status,
        .flags = build->not_cacheable ? WEFT_REPLY_NOT_CACHEABLE : 0,
        .log = build->log.bytes ? build->log.bytes : "",
        .binary = binary,
        .included = build->included,
        .included_count = build->included_count,
        .missing = build->missing,
        .missing_count = build->missing_count,
    };
}

void weft_build_free(struct weft_build *build)
{
    LLVMContextDispose(build->context); /* and its modules */
    weft_pool_free(&build->pool);
    weft_text_free(&build->log);
}
