/* Gives each pointer the handle of the object that it came from. Handles follow pointers through
 * arithmetic, casts, phis and selects; the runtime is asked about those that come from memory. */
#include "compiler/frontend/load.h"
#include "compiler/sanitize/sanitizer.h"

#include <string.h>

enum { MOST_INTEGER_STEPS = 6 };

static LLVMOpcode operation_of(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : weft_opcode(value);
}

/* The pointer that an integer is an offset from, or null. */
static LLVMValueRef pointer_behind(LLVMValueRef integer, int steps)
{
    LLVMOpcode opcode = operation_of(integer);
    if (opcode == LLVMPtrToInt)
        return LLVMGetOperand(integer, 0);
    if (!steps || (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMAnd && opcode != LLVMOr))
        return NULL;
    LLVMValueRef left = pointer_behind(LLVMGetOperand(integer, 0), steps - 1);
    LLVMValueRef right = pointer_behind(LLVMGetOperand(integer, 1), steps - 1);
    if (!right)
        return left;
    return left || opcode == LLVMSub ? NULL : right;
}

LLVMValueRef weft_root_of(LLVMValueRef pointer)
{
    for (;;) {
        LLVMOpcode opcode = operation_of(pointer);
        LLVMValueRef source = NULL;
        if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMFreeze)
            source = LLVMGetOperand(pointer, 0);
        else if (opcode == LLVMIntToPtr)
            source = pointer_behind(LLVMGetOperand(pointer, 0), MOST_INTEGER_STEPS);
        if (!source)
            return pointer;
        pointer = source;
    }
}

static LLVMTypeRef private_type(LLVMValueRef root)
{
    if (LLVMIsAAllocaInst(root)) {
        int64_t count = 1;
        weft_constant_integer(LLVMGetOperand(root, 0), &count);
        return LLVMArrayType2(LLVMGetAllocatedType(root), count);
    }
    if (!LLVMIsAArgument(root))
        return NULL;
    return weft_by_value_type(LLVMGetParamParent(root), weft_parameter_index(root));
}

static enum weft_space space_of(LLVMValueRef variable)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(variable));
    if (space == WEFT_GLOBAL)
        return WEFT_SPACE_GLOBAL;
    return space == WEFT_LOCAL ? WEFT_SPACE_LOCAL : WEFT_SPACE_CONSTANT;
}

uint64_t weft_own_size(const struct weft_sanitizer *s, LLVMValueRef root)
{
    if (LLVMIsAGlobalVariable(root) && space_of(root) == WEFT_SPACE_CONSTANT)
        return weft_size_of(&s->b, LLVMGlobalGetValueType(root));
    return private_type(root) ? weft_size_of(&s->b, private_type(root)) : 0;
}

LLVMValueRef weft_label_array(struct weft_sanitizer *s, LLVMValueRef root)
{
    LLVMValueRef labels = weft_map_get(&s->label_arrays, root);
    if (labels || !private_type(root))
        return labels;
    const struct weft_builder *b = &s->b;
    uint64_t size = weft_own_size(s, root);
    weft_build_after(b, s->item);
    labels = weft_new_variable(b, LLVMArrayType2(b->i8, size));
    LLVMBuildMemSet(b->ir, labels, weft_integer(b->i8, 0), weft_integer(b->i64, size), 1);
    weft_map_put(&s->label_arrays, root, labels);
    return labels;
}

static LLVMValueRef new_variable(struct weft_sanitizer *s, struct weft_tracked_variable variable)
{
    uint32_t index = weft_add_variable(s->table, variable);
    LLVMValueRef handle = weft_integer(s->b.i64, index);
    weft_map_put(&s->variables, handle, s->table->variables.items[index]);
    return handle;
}

void weft_list_arguments(struct weft_sanitizer *s)
{
    for (unsigned i = 0; i < WEFT_HANDLE_ARGUMENTS + LLVMCountParams(s->kernel); i++)
        new_variable(s, (struct weft_tracked_variable){.space = WEFT_SPACE_GLOBAL});
}

static LLVMValueRef declare_private(struct weft_sanitizer *s, LLVMValueRef root)
{
    const struct weft_builder *b = &s->b;
    struct weft_tracked_variable variable = {.size = weft_own_size(s, root)};
    LLVMValueRef declaration = weft_map_get(&s->declarations, root);
    if (declaration)
        variable.place = weft_place_of(s->table, declaration);
    LLVMValueRef index = new_variable(s, variable), labels = weft_label_array(s, root);
    weft_build_after(b, s->item);
    LLVMValueRef record =
        weft_new_variable(b, LLVMArrayType2(b->i64, WEFT_SANITIZE_RECORD_BYTES / sizeof(uint64_t)));
    LLVMValueRef handle = LLVMBuildPtrToInt(b->ir, record, b->i64, "");
    WEFT_CALL_RUNTIME(b, NULL, declare, s->item, handle, index, root, labels);
    weft_map_put(&s->variables, handle, weft_map_get(&s->variables, index));
    return handle;
}

/* Clang calls a variable inside a function FUNCTION.NAME, and LLVM may add .NUMBER to that. */
static uint32_t name_in_source(struct weft_sanitizer *s, LLVMValueRef global)
{
    if (!weft_name_starts(global, WEFT_USER_PREFIX))
        return 0;
    const char *name = weft_name(global) + strlen(WEFT_USER_PREFIX);
    for (const char *dot;
         (dot = strchr(name, '.')) && dot != name && !strchr("0123456789", dot[1]);)
        name = dot + 1;
    return weft_table_text(s->table, name, strcspn(name, "."));
}

static LLVMValueRef bind_start(struct weft_sanitizer *s, LLVMValueRef handle, LLVMValueRef root)
{
    weft_build_after(&s->b, s->item);
    WEFT_CALL_RUNTIME(&s->b, NULL, bind, s->item, handle, root);
    return handle;
}

static LLVMValueRef handle_of_phi(struct weft_sanitizer *s, LLVMValueRef pointer)
{
    weft_build_before(&s->b, pointer);
    LLVMValueRef phi = LLVMBuildPhi(s->b.ir, s->b.i64, "");
    weft_map_put(&s->handles, pointer, phi);
    for (unsigned i = 0; i < LLVMCountIncoming(pointer); i++) {
        LLVMValueRef handle = weft_handle_of(s, LLVMGetIncomingValue(pointer, i));
        LLVMAddIncoming(phi, &handle, (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(pointer, i)}, 1);
    }
    return phi;
}

static LLVMValueRef handle_of_root(struct weft_sanitizer *s, LLVMValueRef root)
{
    const struct weft_builder *b = &s->b;
    if (private_type(root))
        return declare_private(s, root);
    if (LLVMIsAArgument(root)) {
        LLVMValueRef handle =
            weft_integer(b->i64, WEFT_HANDLE_ARGUMENTS + weft_parameter_index(root));
        return space_of(root) == WEFT_SPACE_LOCAL ? bind_start(s, handle, root) : handle;
    }
    if (LLVMIsAGlobalVariable(root)) {
        struct weft_tracked_variable variable = {
            .size = weft_size_of(b, LLVMGlobalGetValueType(root)),
            .name = name_in_source(s, root),
            .space = space_of(root),
        };
        return bind_start(s, new_variable(s, variable), root);
    }
    if (LLVMIsAConstant(root))
        return weft_integer(b->i64, LLVMIsNull(root) ? WEFT_HANDLE_NULL : WEFT_HANDLE_UNKNOWN);
    if (LLVMIsAPHINode(root))
        return handle_of_phi(s, root);
    if (LLVMIsASelectInst(root)) {
        LLVMValueRef yes = weft_handle_of(s, LLVMGetOperand(root, 1));
        LLVMValueRef no = weft_handle_of(s, LLVMGetOperand(root, 2));
        weft_build_before(b, root);
        return weft_select(b, LLVMGetOperand(root, 0), yes, no);
    }
    weft_build_after(b, root);
    return WEFT_CALL_RUNTIME(b, b->i64, find, s->item, root);
}

LLVMValueRef weft_handle_of(struct weft_sanitizer *s, LLVMValueRef pointer)
{
    LLVMValueRef root = weft_root_of(pointer), handle = weft_map_get(&s->handles, root);
    if (!handle)
        weft_map_put(&s->handles, root, handle = handle_of_root(s, root));
    return handle;
}

void weft_note_written(struct weft_sanitizer *s, LLVMValueRef handle, uint64_t bytes)
{
    bytes |= WEFT_WIDEST_WRITE;
    bytes &= -bytes;
    uintptr_t known = (uintptr_t)weft_map_get(&s->written, handle);
    if (known && known <= bytes)
        return;
    weft_map_put(&s->written, handle, (void *)(uintptr_t)bytes);
    if (weft_is_choice(handle)) {
        for (unsigned i = weft_first_option(handle); i < weft_operand_count(handle); i++)
            weft_note_written(s, LLVMGetOperand(handle, i), bytes);
        return;
    }
    struct weft_tracked_variable *variable = weft_map_get(&s->variables, handle);
    if (!variable)
        variable = s->table->variables.items[WEFT_HANDLE_UNKNOWN];
    if (!variable->write_bytes || bytes < variable->write_bytes)
        variable->write_bytes = bytes;
}
