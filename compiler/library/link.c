/* Links the built-ins that a kernel calls, in rounds, since built-ins call each other.
 * Needs: printf lowered. Guarantees: calls match their callees' types; every target("spirv.*") type
 * is now `ptr`, which may replace job->kernel; only what builtins/primitives.h lists is undefined.
 */
#include "compiler/bridge/retype.h"
#include "compiler/ir/inspect.h"
#include "compiler/library/index.h"
#include "compiler/library/intrinsics.h"
#include "compiler/library/library.h"
#include "compiler/library/overload.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Target.h>
#include <string.h>

enum { MAX_ARGUMENTS = 32 };

/* Functions that only turn a handle into an integer or a pointer, or back. */
static bool is_cast(const char *name)
{
    return strcmp(name, "__translate_sampler_initializer") == 0 || strstr(name, "__weft_cast");
}

bool weft_library_defines(const char *mangled_name)
{
    struct weft_builtin builtin;
    return strcmp(mangled_name, "__translate_sampler_initializer") == 0 ||
           weft_library_find(mangled_name, &builtin);
}

static bool find_missing(LLVMValueRef function, struct weft_builtin *builtin)
{
    return LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function) &&
           weft_library_find(weft_name(function), builtin);
}

/* A program may define its own overload of a built-in, which the library must not call. */
static void rename_program_overloads(struct weft_job *job)
{
    WEFT_EACH_FUNCTION (function, job->module) {
        if (LLVMIsDeclaration(function) || function == job->kernel ||
            !weft_library_defines(weft_name(function)))
            continue;
        struct weft_text name = {0};
        weft_text_print(&name, "%s.program", weft_name(function));
        LLVMSetValueName2(function, name.bytes, name.length);
        weft_text_free(&name);
    }
}

static bool mismatch(struct weft_job *job, LLVMValueRef function)
{
    weft_text_print(&job->log, "error: the built-in function %s is called with the wrong types\n",
                    weft_name(function));
    return false;
}

/* Links one small module, which defines this built-in and whichever others it has that are
 * already declared. */
static bool link_module(struct weft_job *job, const struct weft_builtin *builtin)
{
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(
        builtin->bitcode, builtin->bitcode_size, "builtins", false);
    LLVMModuleRef source;
    if (!LLVMGetBitcodeModuleInContext2(LLVMGetModuleContext(job->module), buffer, &source)) {
        LLVMSetTarget(source, LLVMGetTarget(job->module));
        LLVMSetModuleDataLayout(source, LLVMGetModuleDataLayout(job->module));
        if (!LLVMLinkModules2(job->module, source)) {
            LLVMValueRef function = LLVMGetNamedFunction(job->module, builtin->symbol);
            if (function && !LLVMIsDeclaration(function))
                return true;
        }
    }
    weft_text_print(&job->log, "error: cannot link the built-in function %s\n", builtin->symbol);
    return false;
}

/* Declares the library's functions that missing overloads will be made from. Their types do not
 * matter, because linking replaces a declaration. */
static void declare_sources(LLVMModuleRef module)
{
    struct weft_builtin builtin;
    WEFT_EACH_FUNCTION (function, module)
        if (find_missing(function, &builtin) && !LLVMGetNamedFunction(module, builtin.symbol))
            LLVMAddFunction(module, builtin.symbol, LLVMGlobalGetValueType(function));
}

static bool find_unlinked(LLVMModuleRef module, struct weft_builtin *builtin)
{
    declare_sources(module);
    WEFT_EACH_FUNCTION (function, module)
        if (find_missing(function, builtin) && strcmp(builtin->symbol, weft_name(function)) == 0)
            return true;
    return false;
}

static bool define_overloads(struct weft_job *job)
{
    WEFT_EACH_FUNCTION (function, job->module) {
        struct weft_builtin builtin;
        if (!find_missing(function, &builtin))
            continue;
        LLVMValueRef source = LLVMGetNamedFunction(job->module, builtin.symbol);
        if (!source || !(builtin.is_elementwise ? weft_define_elementwise(function, source)
                                                : weft_define_forwarding(function, source)))
            return mismatch(job, function);
        LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    }
    return true;
}

static bool repair_call(LLVMBuilderRef builder, LLVMValueRef call, bool is_conversion)
{
    LLVMValueRef arguments[MAX_ARGUMENTS];
    unsigned count = LLVMGetNumArgOperands(call);
    if (count > MAX_ARGUMENTS || (is_conversion && count != 1))
        return false;
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    LLVMPositionBuilderBefore(builder, call);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(call));
    LLVMValueRef result = is_conversion
                              ? weft_build_conversion(builder, arguments[0], LLVMTypeOf(call))
                              : weft_build_converted_call(builder, LLVMGetCalledValue(call),
                                                          arguments, count, LLVMTypeOf(call));
    if (!result)
        return false;
    if (LLVMGetFirstUse(call))
        LLVMReplaceAllUsesWith(call, result);
    LLVMInstructionEraseFromParent(call);
    return true;
}

/* Release 1.0.0 gave SPIR-V's handles other types, and a call of another type never inlines. */
static bool repair_calls(LLVMBuilderRef builder, LLVMValueRef function, bool is_conversion)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function), next; use; use = next) {
        next = LLVMGetNextUse(use);
        LLVMValueRef call = LLVMGetUser(use);
        if (!LLVMIsACallInst(call) || LLVMGetCalledValue(call) != function)
            continue;
        if (!is_conversion && LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(function))
            LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
        else if (!repair_call(builder, call, is_conversion))
            return false;
    }
    return true;
}

static bool finish_functions(struct weft_job *job)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(job->module));
    bool ok = true;
    for (LLVMValueRef f = LLVMGetFirstFunction(job->module), next; f && ok; f = next) {
        next = LLVMGetNextFunction(f);
        if (LLVMIsDeclaration(f) && is_cast(weft_name(f))) {
            ok = repair_calls(builder, f, true) || mismatch(job, f);
            if (!LLVMGetFirstUse(f))
                LLVMDeleteFunction(f);
        } else if (LLVMGetLinkage(f) == LLVMLinkOnceODRLinkage && f != job->kernel) {
            LLVMSetLinkage(f, LLVMInternalLinkage);
            ok = repair_calls(builder, f, false) || mismatch(job, f);
        }
    }
    LLVMDisposeBuilder(builder);
    return ok;
}

/* Neither back end can lower OpenCL's opaque types. */
static LLVMTypeRef handle_as_pointer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind
               ? LLVMPointerTypeInContext(LLVMGetTypeContext(type), 0)
               : type;
}

bool weft_link_builtins(struct weft_job *job)
{
    rename_program_overloads(job);
    weft_replace_maths_intrinsics(job->module);
    struct weft_builtin builtin;
    while (find_unlinked(job->module, &builtin))
        if (!link_module(job, &builtin))
            return false;
    weft_retype_module(job->module, handle_as_pointer, &job->kernel);
    return define_overloads(job) && finish_functions(job);
}
