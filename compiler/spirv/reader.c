/* The steps from a SPIR-V module to program IR such as Clang makes. */
#include "compiler/spirv/reader.h"

#include "abi/spirv.h"
#include "compiler/spirv/spirv.h"

#include <llvm-c/Analysis.h>
#include <stdarg.h>
#include <stdio.h>

/* Clang's for spir64, word for word, since linking compares them. */
#define TRIPLE "spir64-unknown-unknown"
#define DATA_LAYOUT \
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

static char *print_list(const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = WEFT_NEW(char, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *spv_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = print_list(format, arguments);
    va_end(arguments);
    return text;
}

void spv_fail(struct spv_reader *r, const char *format, ...)
{
    struct weft_text *log = &r->build->log;
    weft_text_print(log, "error: cannot use the SPIR-V module: ");
    const struct spv_instruction *in = r->current;
    if (in) {
        const char *name = spv_name(SPV_OPCODE, r->words[in->position] & SpvOpCodeMask);
        if (in->result)
            weft_text_print(log, "%%%u = ", in->result->number);
        weft_text_print(log, "%s%s, at byte %zu: ", *name == 'O' ? "" : "opcode ", name,
                        in->position * sizeof(uint32_t));
    }
    va_list arguments;
    va_start(arguments, format);
    weft_text_print(log, "%.2000s\n", print_list(format, arguments));
    va_end(arguments);
    longjmp(r->escape, 1);
}

static void load_words(struct spv_reader *r)
{
    enum { OLDEST = 0x10000, NEWEST = 0x10600, MAX_BOUND = 0x3fffff };
    struct weft_bytes il = r->build->request->il;
    const char *fault = weft_spirv_fault(il);
    if (fault)
        spv_fail(r, "%s", fault);
    r->word_count = il.size / sizeof(uint32_t);
    r->words = memcpy(WEFT_NEW(uint32_t, r->word_count), il.data, il.size);
    uint32_t version = r->words[WEFT_SPIRV_VERSION_WORD];
    if (version < OLDEST || version > NEWEST)
        spv_fail(r, "it is SPIR-V %u.%u; the versions are 1.0 to 1.6", version >> 16,
                 version >> 8 & 0xff);
    r->bound = r->words[WEFT_SPIRV_BOUND_WORD];
    if (r->bound > MAX_BOUND)
        spv_fail(r, "its bound on IDs, %u, is past the limit of %d", r->bound, MAX_BOUND);
    r->ids = WEFT_NEW(struct spv_id *, r->bound);
}

/* An executable needs only the variables that the host can name. */
static void declare_exports(struct spv_reader *r)
{
    bool is_whole = r->build->request->kind == WEFT_REQUEST_BUILD;
    for (size_t i = 0; i < r->exports.count; i++) {
        struct spv_id *id = r->exports.items[i];
        if (id->opcode == SpvOpVariable)
            spv_value_of(r, id);
        else if (!is_whole)
            spv_declare_function(r, id);
    }
}

static void verify(struct spv_reader *r)
{
    char *message = NULL;
    bool is_broken = LLVMVerifyModule(r->module, LLVMReturnStatusAction, &message);
    const char *complaint = spv_print("%.1000s", message);
    LLVMDisposeMessage(message);
    if (is_broken)
        spv_fail(r, "it is invalid: %s", complaint);
}

static void translate_module(struct spv_reader *r)
{
    load_words(r);
    spv_index_rules(r);
    spv_scan(r);
    spv_begin_debug_info(r);

    /* Expressions outside any function must fold to constants. One that does not is built in this
     * function, and then refused. */
    LLVMValueRef scratch = LLVMAddFunction(r->module, "", LLVMFunctionType(r->i32, NULL, 0, false));
    spv_begin_function(r, scratch);
    declare_exports(r);
    for (size_t i = 0; i < r->entry_points.count; i++)
        spv_add_entry_point(r, r->entry_points.items[i]);
    r->current = NULL;
    spv_list_initialisers(r);
    for (size_t i = 0; i < r->pending.count; i++) {
        struct spv_id *id = r->pending.items[i];
        if (id->opcode == SpvOpFunction) {
            spv_define_function(r, id);
        } else {
            spv_begin_function(r, scratch);
            spv_define_variable(r, id);
        }
    }
    LLVMDeleteFunction(scratch);
    spv_end_debug_info(r);
    verify(r);
}

static bool try_module(struct spv_reader *r)
{
    if (setjmp(r->escape))
        return false;
    translate_module(r);
    return true;
}

bool weft_read_spirv(struct weft_build *build)
{
    LLVMContextRef context = build->context;
    struct spv_reader r = {
        .build = build,
        .context = context,
        .module = LLVMModuleCreateWithNameInContext("", context),
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .handle = LLVMPointerTypeInContext(context, WEFT_PRIVATE),
        .body = LLVMCreateBuilderInContext(context),
        .prologue = LLVMCreateBuilderInContext(context),
        .wrapper = LLVMCreateBuilderInContext(context),
    };
    LLVMSetTarget(r.module, TRIPLE);
    LLVMSetDataLayout(r.module, DATA_LAYOUT);
    if (try_module(&r))
        build->module = r.module;
    spv_end_debug_info(&r);
    LLVMDisposeBuilder(r.body);
    LLVMDisposeBuilder(r.prologue);
    LLVMDisposeBuilder(r.wrapper);
    weft_free_job_memory();
    return build->module;
}
