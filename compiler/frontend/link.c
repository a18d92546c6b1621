/* Joins compiled objects and libraries into one module. */
#include "compiler/blocks/blocks.h"
#include "compiler/frontend/build.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>

static LLVMModuleRef parse_ir(struct weft_build *build, struct weft_bytes ir)
{
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(ir.data, ir.size, "", false);
    LLVMModuleRef module = NULL;
    bool failed = LLVMParseBitcodeInContext2(build->context, buffer, &module);
    LLVMDisposeMemoryBuffer(buffer);
    return failed ? NULL : module;
}

static enum weft_reply_status link_input(struct weft_build *build, const struct weft_binary *input)
{
    LLVMModuleRef module = parse_ir(build, input->ir);
    if (!module)
        return WEFT_REPLY_INVALID_BINARY;
    weft_keep_blocks_private(module);
    bool takes_options =
        input->type == WEFT_BINARY_OBJECT || input->flags & WEFT_BINARY_LINK_OPTIONS;
    if (build->binary.type == WEFT_BINARY_EXECUTABLE && takes_options)
        weft_mark_functions(module, build->options.flags);
    build->binary.flags |= input->flags & ~(uint32_t)WEFT_BINARY_LINK_OPTIONS;
    if (build->request->input_count == 1)
        build->binary.source = input->source;
    if (!build->module)
        build->module = module;
    else if (LLVMLinkModules2(build->module, module))
        return WEFT_REPLY_FAILED;
    return WEFT_REPLY_OK;
}

enum weft_reply_status weft_link_inputs(struct weft_build *build)
{
    const struct weft_request *request = build->request;
    if (!request->input_count) {
        weft_text_print(&build->log, "error: there is nothing to link\n");
        return WEFT_REPLY_FAILED;
    }
    enum weft_reply_status status = WEFT_REPLY_OK;
    for (size_t i = 0; i < request->input_count && status == WEFT_REPLY_OK; i++) {
        struct weft_bytes bytes = request->inputs[i].binary;
        struct weft_binary input;
        if (weft_binary_read(bytes.data, bytes.size, &input) != WEFT_IO_OK) {
            weft_text_print(&build->log, "error: input %zu is not a program binary\n", i);
            return WEFT_REPLY_INVALID_BINARY;
        }
        if (input.type == WEFT_BINARY_EXECUTABLE) {
            weft_text_print(&build->log, "error: input %zu is already an executable\n", i);
            status = WEFT_REPLY_INVALID_BINARY;
        } else {
            status = link_input(build, &input);
        }
        weft_binary_free(&input);
    }
    return status;
}
