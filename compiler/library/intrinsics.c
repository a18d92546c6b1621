/* Clang makes intrinsics of __builtin_sinf and its relatives, and LLVM would call the C library for
 * them, lane by lane. They become calls of the built-in functions. */
#include "compiler/library/intrinsics.h"

#include "compiler/ir/inspect.h"
#include "compiler/library/library.h"

#include <llvm-c/Core.h>
#include <string.h>

static const struct replacement {
    const char *intrinsic; /* how its name starts */
    const char *built_in;
} replacements[] = {
    {"llvm.acos.", "acos"},   {"llvm.asin.", "asin"},   {"llvm.atan.", "atan"},
    {"llvm.atan2.", "atan2"}, {"llvm.cos.", "cos"},     {"llvm.cosh.", "cosh"},
    {"llvm.exp.", "exp"},     {"llvm.exp10.", "exp10"}, {"llvm.exp2.", "exp2"},
    {"llvm.fma.", "fma"},     {"llvm.log.", "log"},     {"llvm.log10.", "log10"},
    {"llvm.log2.", "log2"},   {"llvm.pow.", "pow"},     {"llvm.powi.", "pown"},
    {"llvm.sin.", "sin"},     {"llvm.sinh.", "sinh"},   {"llvm.tan.", "tan"},
    {"llvm.tanh.", "tanh"},
};

static const char *built_in_for(const char *name)
{
    for (size_t i = 0; i < WEFT_COUNT(replacements); i++)
        if (!strncmp(name, replacements[i].intrinsic, strlen(replacements[i].intrinsic)))
            return replacements[i].built_in;
    return NULL;
}

bool weft_library_replaces(const char *intrinsic)
{
    return built_in_for(intrinsic);
}

static void mangle_type(struct weft_text *name, LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        weft_text_print(name, "Dv%u_", LLVMGetVectorSize(type));
        mangle_type(name, LLVMGetElementType(type));
        break;
    case LLVMHalfTypeKind: weft_text_print(name, "Dh"); break;
    case LLVMFloatTypeKind: weft_text_print(name, "f"); break;
    case LLVMDoubleTypeKind: weft_text_print(name, "d"); break;
    default: weft_text_print(name, "i"); break;
    }
}

static void replace(LLVMModuleRef module, LLVMValueRef intrinsic, const char *built_in)
{
    struct weft_text name = {0};
    weft_text_print(&name, "_Z%zu%s", strlen(built_in), built_in);
    for (unsigned i = 0; i < LLVMCountParams(intrinsic); i++)
        mangle_type(&name, LLVMTypeOf(LLVMGetParam(intrinsic, i)));
    LLVMReplaceAllUsesWith(intrinsic, LLVMGetOrInsertFunction(module, name.bytes, name.length,
                                                              LLVMGlobalGetValueType(intrinsic)));
    LLVMDeleteFunction(intrinsic);
    weft_text_free(&name);
}

void weft_replace_maths_intrinsics(LLVMModuleRef module)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        const char *built_in =
            LLVMGetIntrinsicID(function) ? built_in_for(weft_name(function)) : NULL;
        if (built_in)
            replace(module, function, built_in);
    }
}
