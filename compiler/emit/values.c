/* Finds what a value of the original function has become. */
#include "compiler/emit/widen.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

unsigned weft_rows_of(const struct weft_widener *w, LLVMValueRef value)
{
    return w->rows > 1 && !weft_is_uniform(w->across, value) ? w->rows : 1;
}

struct weft_row_value *weft_row_value(struct weft_widener *w, LLVMValueRef value)
{
    unsigned rows = weft_rows_of(w, value);
    struct weft_row_value *forms = weft_map_get(&w->values, value);
    if (!forms)
        weft_map_put(&w->values, value, forms = WEFT_NEW(struct weft_row_value, rows));
    return &forms[rows > 1 ? w->row : 0];
}

LLVMValueRef weft_scalar(struct weft_widener *w, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) && !LLVMIsAArgument(value))
        return value;
    return weft_row_value(w, value)->scalar;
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
        return weft_row_value(w, value)->wide;
    /* Built at each use, which keeps it out of registers; LLVM merges and hoists the copies. */
    LLVMValueRef base = weft_scalar(w, value);
    if (weft_is_pointer(type))
        return weft_advance(b, base, weft_steps(b->i64, w->width, shape.stride));
    return weft_binary(b, LLVMAdd, weft_splat(b, weft_resize(b, base, type, true), w->width),
                       weft_steps(type, w->width, shape.stride));
}

LLVMValueRef weft_copy(struct weft_widener *w, LLVMValueRef instruction, LLVMValueRef *operands)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < weft_operand_count(instruction); i++)
        LLVMSetOperand(copy, i, operands[i]);
    LLVMInsertIntoBuilder(w->b->ir, copy);
    return copy;
}

void weft_report(struct weft_widener *w, LLVMValueRef instruction, const char *what)
{
    if (w->reports)
        weft_report_line(&w->job->report, instruction, what, "");
}

void weft_report_line(struct weft_text *report, LLVMValueRef instruction, const char *what,
                      const char *suffix)
{
    struct weft_text line = {0};
    weft_text_print(&line, "line %u: %s%s\n", LLVMGetDebugLocLine(instruction), what, suffix);
    if (!report->bytes || !strstr(report->bytes, line.bytes))
        weft_text_append(report, line.bytes, line.length);
    weft_text_free(&line);
}
