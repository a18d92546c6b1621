/* Moves the kernel's code into a body (ir/inputs.h), and puts known arguments in as constants.
 * Needs: calls inlined, so that images are seen to be arguments.
 * Guarantees: a body with ranges on its IDs and origins on its pointers; no job->kernel. */
#include "abi/image.h"
#include "abi/limits.h"
#include "compiler/bridge/utilities.h"
#include "compiler/lower/fields.h"
#include "compiler/lower/lower.h"

#include <string.h>

static LLVMTypeRef input_type(const struct weft_job *job, const struct weft_builder *b,
                              unsigned input)
{
    if (input >= WEFT_IN_ARGUMENTS)
        return LLVMTypeOf(LLVMGetParam(job->kernel, input - WEFT_IN_ARGUMENTS));
    switch (input < WEFT_IN_DIMENSIONS ? input - input % 3 : input) {
    case WEFT_IN_GLOBAL_ID:
    case WEFT_IN_GROUP_ID:
    case WEFT_IN_GLOBAL_SIZE:
    case WEFT_IN_GLOBAL_OFFSET:
    case WEFT_IN_GROUP_COUNT: return weft_knows(job, WEFT_FACT_SMALL_IDS) ? b->i32 : b->i64;
    case WEFT_IN_SCRATCH_BYTES: return b->i64;
    case WEFT_IN_LAUNCH: return LLVMPointerTypeInContext(b->context, WEFT_GLOBAL);
    case WEFT_IN_LOCAL_ARGUMENTS:
    case WEFT_IN_LOCAL_VARIABLES: return LLVMPointerTypeInContext(b->context, WEFT_LOCAL);
    case WEFT_IN_TILE_BLOCK:
    case WEFT_IN_ITEM_BLOCK:
    case WEFT_IN_PRIVATISED:
    case WEFT_IN_SHARED_BEFORE:
    case WEFT_IN_SHARED_AFTER: return b->pointer;
    default: return b->i32;
    }
}

static void set_range(const struct weft_builder *b, LLVMValueRef function, unsigned input,
                      uint64_t lowest, uint64_t end)
{
    if (LLVMTypeOf(LLVMGetParam(function, input)) != b->i32)
        return;
    unsigned kind = weft_attribute_kind("range");
    LLVMAddAttributeAtIndex(function, input + 1,
                            LLVMCreateConstantRangeAttribute(b->context, kind, 32, &lowest, &end));
}

static void set_ranges(const struct weft_job *job, const struct weft_builder *b,
                       LLVMValueRef function)
{
    for (unsigned axis = 0; axis < 3; axis++) {
        uint64_t local = job->facts->local_size[axis], global = job->facts->global_size[axis];
        uint64_t ids = global && weft_knows(job, WEFT_FACT_ZERO_OFFSET) ? global : WEFT_SMALL_LIMIT;
        set_range(b, function, WEFT_IN_GLOBAL_ID + axis, 0, ids);
        set_range(b, function, WEFT_IN_LOCAL_ID + axis, 0,
                  local ? local : WEFT_MAX_WORK_GROUP_SIZE);
        set_range(b, function, WEFT_IN_GROUP_ID + axis, 0,
                  local ? (global ? global : WEFT_SMALL_LIMIT) / local + 1 : WEFT_SMALL_LIMIT);
        set_range(b, function, WEFT_IN_LOCAL_SIZE + axis, 1, WEFT_MAX_WORK_GROUP_SIZE + 1);
        set_range(b, function, WEFT_IN_ENQUEUED_SIZE + axis, 1, WEFT_MAX_WORK_GROUP_SIZE + 1);
        set_range(b, function, WEFT_IN_GLOBAL_SIZE + axis, 1, WEFT_SMALL_LIMIT);
        set_range(b, function, WEFT_IN_GLOBAL_OFFSET + axis, 0, WEFT_SMALL_LIMIT);
        set_range(b, function, WEFT_IN_GROUP_COUNT + axis, 1, WEFT_SMALL_LIMIT);
    }
    set_range(b, function, WEFT_IN_SUB_GROUP_LANE, 0, job->sub_group_size);
}

/* Each work-item gets its own copy, which LLVM removes again if nothing writes to it. */
static LLVMValueRef copy_structure(const struct weft_builder *b, LLVMValueRef parameter,
                                   LLVMTypeRef type, unsigned alignment)
{
    LLVMValueRef function = LLVMGetParamParent(parameter);
    unsigned index = weft_parameter_index(parameter) + 1;
    weft_add_attribute(function, index, "noalias", 0);
    weft_add_attribute(function, index, "readonly", 0);
    weft_add_attribute(function, index, "align", alignment);
    if (weft_size_of(b, type))
        weft_add_attribute(function, index, "dereferenceable", weft_size_of(b, type));
    weft_declare_origin(parameter, WEFT_ORIGIN_SMALL);
    weft_declare_origin(parameter, WEFT_ORIGIN_BY_VALUE);
    LLVMValueRef copy = weft_new_variable(b, type);
    LLVMSetAlignment(copy, alignment);
    LLVMBuildMemCpy(b->ir, copy, alignment, parameter, alignment,
                    weft_integer(b->i64, weft_size_of(b, type)));
    return copy;
}

static const struct weft_argument_fact *fact_about(const struct weft_facts *facts,
                                                   unsigned argument)
{
    for (uint32_t i = 0; i < facts->argument_count; i++)
        if (facts->arguments[i].index == argument)
            return &facts->arguments[i];
    return NULL;
}

static void fix_image_format(LLVMValueRef image, uint64_t format)
{
    struct weft_list users = weft_users(image);
    for (size_t i = 0; i < users.count; i++) {
        LLVMValueRef user = users.items[i];
        if (weft_calls(user, "__weft_image_format"))
            weft_replace(user, weft_integer(LLVMTypeOf(user), format));
        else if (LLVMIsACastInst(user))
            fix_image_format(user, format);
    }
}

/* The argument as a constant, or null. */
static LLVMValueRef apply_fact(const struct weft_builder *b, LLVMValueRef argument, uint64_t bits)
{
    LLVMTypeRef type = LLVMTypeOf(argument);
    if (!weft_is_pointer(type)) {
        unsigned size = LLVMSizeOfTypeInBits(b->layout, type);
        return LLVMConstBitCast(weft_integer(weft_integer_type(b, size), bits), type);
    }
    if ((uint32_t)bits < WEFT_IMAGE_FORMAT(1, 0))
        return LLVMConstIntToPtr(weft_integer(b->i64, bits), type);
    fix_image_format(argument, bits);
    return NULL;
}

static void bind_argument(const struct weft_job *job, const struct weft_builder *b,
                          LLVMValueRef body, unsigned index)
{
    LLVMValueRef argument = LLVMGetParam(job->kernel, index);
    LLVMValueRef value = LLVMGetParam(body, WEFT_IN_ARGUMENTS + index);
    LLVMTypeRef by_value = weft_by_value_type(job->kernel, index);
    const struct weft_argument_fact *fact = fact_about(job->facts, index);
    LLVMSetValueName2(value, weft_name(argument), strlen(weft_name(argument)));
    if (by_value) {
        LLVMAttributeRef align = weft_attribute(job->kernel, index + 1, "align");
        weft_bind_fields(job->facts, index, argument);
        value = copy_structure(b, value, by_value,
                               align ? LLVMGetEnumAttributeValue(align)
                                     : LLVMABIAlignmentOfType(b->layout, by_value));
    } else if (fact) {
        LLVMValueRef constant = apply_fact(b, argument, fact->value);
        value = constant ? constant : value;
    } else if (weft_is_pointer(LLVMTypeOf(value))) {
        if (weft_knows(job, WEFT_FACT_SMALL_BUFFERS))
            weft_declare_origin(value, WEFT_ORIGIN_SMALL);
        if (weft_attribute(job->kernel, index + 1, "noalias"))
            weft_declare_origin(value, WEFT_ORIGIN_RESTRICT);
    }
    LLVMReplaceAllUsesWith(argument, value);
    if (fact && !by_value && LLVMIsAArgument(value)) {
        weft_build_at_entry(b, body);
        weft_hoist_descriptor(b, value, weft_knows(job, WEFT_FACT_SMALL_BUFFERS));
    }
}

LLVMValueRef weft_bind_inputs(struct weft_job *job)
{
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    unsigned count = WEFT_IN_ARGUMENTS + LLVMCountParams(job->kernel);
    LLVMTypeRef *types = WEFT_NEW(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = input_type(job, &b, i);
    LLVMValueRef body =
        LLVMAddFunction(job->module, "weft.body",
                        LLVMFunctionType(LLVMVoidTypeInContext(b.context), types, count, false));
    weft_add_attribute(body, LLVMAttributeFunctionIndex, "nounwind", 0);
    weft_add_attribute(body, LLVMAttributeFunctionIndex, "convergent", 0);
    weft_llvm_move_body(job->kernel, body);
    set_ranges(job, &b, body);
    weft_declare_origin(LLVMGetParam(body, WEFT_IN_TILE_BLOCK), WEFT_ORIGIN_SCRATCH);
    weft_declare_origin(LLVMGetParam(body, WEFT_IN_ITEM_BLOCK), WEFT_ORIGIN_SCRATCH);
    weft_declare_origin(LLVMGetParam(body, WEFT_IN_PRIVATISED), WEFT_ORIGIN_SCRATCH);

    for (unsigned i = 0; i < count - WEFT_IN_ARGUMENTS; i++) {
        weft_build_at_entry(&b, body);
        bind_argument(job, &b, body, i);
    }
    LLVMReplaceAllUsesWith(job->kernel, LLVMGetPoison(LLVMTypeOf(job->kernel)));
    LLVMDeleteFunction(job->kernel);
    job->kernel = NULL;
    weft_builder_close(&b);
    return body;
}
