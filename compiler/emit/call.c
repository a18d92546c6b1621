/* Widens calls: intrinsics become their vector forms, a function that writes no memory gets a wide
 * copy, and the rest are repeated. */
#include "compiler/analysis/calls.h"
#include "compiler/bridge/utilities.h"
#include "compiler/emit/widen.h"
#include "compiler/lower/lower.h"
#include "compiler/target/estimate.h"

static LLVMValueRef widen_intrinsic(struct weft_widener *w, LLVMValueRef call, unsigned id)
{
    unsigned count = weft_operand_count(call), overload_count = 0;
    LLVMValueRef arguments[count + 1];
    LLVMTypeRef overloads[count + 1];
    if (!weft_llvm_intrinsic_widens(id) || weft_part_count(LLVMTypeOf(call)))
        return weft_repeat_per_lane(w, call);
    if (weft_llvm_intrinsic_is_overloaded_at(id, -1))
        overloads[overload_count++] = weft_wide_type(LLVMTypeOf(call), w->width);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        bool stays = weft_llvm_intrinsic_keeps_scalar(id, i);
        if (stays && !weft_is_uniform(w->along, argument))
            return weft_repeat_per_lane(w, call);
        arguments[i] = stays ? weft_scalar(w, argument) : weft_wide(w, argument);
        if (weft_llvm_intrinsic_is_overloaded_at(id, (int)i))
            overloads[overload_count++] = LLVMTypeOf(arguments[i]);
    }
    return weft_call(w->b, LLVMGetIntrinsicDeclaration(w->b->module, id, overloads, overload_count),
                     arguments, count);
}

static void define_wide_copy(const struct weft_widener *caller, LLVMValueRef original,
                             LLVMValueRef wide)
{
    struct weft_builder b;
    weft_builder_open(&b, caller->b->module);
    LLVMValueRef source = weft_llvm_clone_function(original);
    weft_split_function(caller->machine, source);
    weft_canonicalise(caller->machine, source);

    unsigned count = LLVMCountParams(source);
    struct weft_shape *shapes = WEFT_NEW(struct weft_shape, count);
    for (unsigned i = 0; i < count; i++)
        shapes[i].kind = WEFT_VARYING;
    struct weft_widener w = {
        .machine = caller->machine,
        .choices = caller->choices,
        .b = &b,
        .width = caller->width,
        .copies = {1, 1},
        .along = weft_find_shapes(
            (struct weft_shape_request){.subject.flow = weft_find_flow(source, false),
                                        .parameters = shapes,
                                        .lanes = caller->width}),
    };
    for (unsigned i = 0; i < count; i++)
        weft_value_of(&w, LLVMGetParam(source, i))->wide = LLVMGetParam(wide, i);
    weft_build_in(&b, LLVMAppendBasicBlockInContext(b.context, wide, ""));
    LLVMValueRef result = weft_widen(&w, caller->mask ? LLVMGetParam(wide, count) : NULL);
    LLVMBuildRet(b.ir, result);
    LLVMDeleteFunction(source);
    weft_builder_close(&b);
}

static LLVMValueRef call_wide_copy(struct weft_widener *w, LLVMValueRef call, LLVMValueRef function)
{
    unsigned count = weft_operand_count(call);
    LLVMValueRef arguments[count + 1];
    LLVMTypeRef types[count + 1];
    for (unsigned i = 0; i < count; i++)
        arguments[i] = weft_wide(w, LLVMGetOperand(call, i));
    if (w->mask)
        arguments[count++] = w->mask;
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);

    struct weft_text name = {0};
    weft_text_print(&name, "wide.%u%s.%s", w->width, w->mask ? ".masked" : "", weft_name(function));
    LLVMValueRef wide = LLVMGetNamedFunction(w->b->module, name.bytes);
    if (!wide) {
        LLVMTypeRef result = LLVMTypeOf(call);
        result = LLVMTypeIsSized(result) ? weft_wide_type(result, w->width) : result;
        wide = LLVMAddFunction(w->b->module, name.bytes,
                               LLVMFunctionType(result, types, count, false));
        LLVMSetLinkage(wide, LLVMInternalLinkage);
        define_wide_copy(w, function, wide);
    }
    weft_text_free(&name);
    return weft_call(w->b, wide, arguments, count);
}

LLVMValueRef weft_widen_call(struct weft_widener *w, LLVMValueRef call)
{
    LLVMValueRef function = weft_callee(call);
    if (function && LLVMGetIntrinsicID(function))
        return widen_intrinsic(w, call, LLVMGetIntrinsicID(function));
    if (function && weft_can_widen_callee(function))
        return call_wide_copy(w, call, function);
    if (weft_calls(call, WEFT_RSQRT_ESTIMATE))
        return weft_estimate_rsqrt(w->machine, w->b, weft_wide(w, LLVMGetOperand(call, 0)));
    return weft_repeat_per_lane(w, call);
}
