/* Finds what a value of the original function has become. */
#include "compiler/emit/widen.h"

static bool differs(const struct weft_widener *w, LLVMValueRef value, unsigned axis)
{
    return w->across[axis] && !weft_is_uniform(w->across[axis], value);
}

unsigned weft_copy_with(const struct weft_widener *w, LLVMValueRef value)
{
    unsigned along = w->copy % w->copies[0];
    return (differs(w, value, 0) ? along : 0) + (differs(w, value, 1) ? w->copy - along : 0);
}

bool weft_next_copy(struct weft_widener *w, LLVMValueRef value)
{
    do
        w->copy = (w->copy + 1) % (w->copies[0] * w->copies[1]);
    while (weft_copy_with(w, value) != w->copy);
    return w->copy;
}

struct weft_value *weft_value_of(struct weft_widener *w, LLVMValueRef value)
{
    struct weft_value *forms = weft_map_get(&w->values, value);
    if (!forms)
        weft_map_put(&w->values, value,
                     forms = WEFT_NEW(struct weft_value, w->copies[0] * w->copies[1]));
    return &forms[weft_copy_with(w, value)];
}

LLVMValueRef weft_scalar(struct weft_widener *w, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) && !LLVMIsAArgument(value))
        return value;
    return weft_value_of(w, value)->scalar;
}

LLVMValueRef weft_base(struct weft_widener *w, LLVMValueRef value)
{
    LLVMValueRef scalar = weft_scalar(w, value);
    return weft_is_pointer(LLVMTypeOf(scalar)) ? scalar
                                               : weft_resize(w->b, scalar, w->b->i64, true);
}

LLVMValueRef weft_wide(struct weft_widener *w, LLVMValueRef value)
{
    const struct weft_builder *b = w->b;
    struct weft_shape shape = weft_shape_of(w->along, value);
    LLVMTypeRef type = LLVMTypeOf(value);
    if (shape.kind == WEFT_UNIFORM)
        return weft_splat(b, weft_scalar(w, value), w->width);
    if (!weft_is_affine(shape))
        return weft_value_of(w, value)->wide;
    /* Built at each use, which keeps it out of registers; LLVM merges and hoists the copies. */
    LLVMValueRef base = weft_scalar(w, value);
    if (weft_is_pointer(type))
        return weft_advance(b, base, weft_steps(b->i64, w->width, shape.stride));
    return weft_binary(b, LLVMAdd, weft_splat(b, weft_resize(b, base, type, true), w->width),
                       weft_steps(type, w->width, shape.stride));
}

LLVMValueRef weft_clone(struct weft_widener *w, LLVMValueRef instruction, LLVMValueRef *operands)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < weft_operand_count(instruction); i++)
        LLVMSetOperand(copy, i, operands[i]);
    LLVMInsertIntoBuilder(w->b->ir, copy);
    return copy;
}
