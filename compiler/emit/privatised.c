/* Clears a thread's copies of buffers (transform/privatise.c) before a run of groups, and applies
 * them after it. */
#include "compiler/emit/entry.h"
#include "compiler/ir/lanes.h"

/* The operation's identity. An element that still holds it must not be applied, since it may lie
 * past the end of the buffer. */
static LLVMValueRef identity(const struct weft_privatised *copy, LLVMTypeRef type)
{
    uint64_t sign = UINT64_C(1) << (LLVMGetIntTypeWidth(copy->type) - 1);
    switch (copy->operation) {
    case LLVMAtomicRMWBinOpAnd:
    case LLVMAtomicRMWBinOpUMin: return LLVMConstAllOnes(type);
    case LLVMAtomicRMWBinOpMax: return weft_integer(type, (int64_t)-sign);
    case LLVMAtomicRMWBinOpMin: return weft_integer(type, (int64_t)(sign - 1));
    default: return LLVMConstNull(type);
    }
}

static LLVMTypeRef step_type(const struct weft_builder *b, const struct weft_privatised *copy)
{
    return LLVMVectorType(copy->type, WEFT_PRIVATISED_STEP / weft_size_of(b, copy->type));
}

static LLVMValueRef element_at(const struct weft_entry *e, const struct weft_privatised *copy,
                               LLVMValueRef offset)
{
    return weft_advance(
        e->b, weft_advance_by(e->b, e->inputs[WEFT_IN_PRIVATISED], (int64_t)copy->offset), offset);
}

void weft_clear_privatised(struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    const struct weft_list *all = &e->kernel->privatised;
    const struct weft_privatised *last = all->count ? all->items[all->count - 1] : NULL;
    LLVMValueRef block =
        weft_new_variable(b, LLVMArrayType2(b->i8, last ? last->offset + last->bytes : 0));
    if (last)
        LLVMSetAlignment(block, WEFT_PRIVATISED_STEP);
    e->inputs[WEFT_IN_PRIVATISED] = block;
    for (size_t i = 0; i < all->count; i++) {
        const struct weft_privatised *copy = all->items[i];
        struct weft_counted_loop steps = weft_begin_loop(b, weft_integer(b->i64, 0), "clear");
        weft_store(b, identity(copy, step_type(b, copy)), element_at(e, copy, steps.index), 1);
        weft_forbid_unrolling(weft_end_loop(b, steps, WEFT_PRIVATISED_STEP,
                                            weft_integer(b->i64, (int64_t)copy->bytes)));
    }
}

static void apply_step(const struct weft_entry *e, const struct weft_privatised *copy,
                       LLVMValueRef first)
{
    const struct weft_builder *b = e->b;
    struct weft_counted_loop each = weft_begin_loop(b, first, "element");
    LLVMValueRef element = weft_load(b, copy->type, element_at(e, copy, each.index), 1);
    LLVMBasicBlockRef after =
        weft_begin_if(b, weft_compare(b, LLVMIntNE, element, identity(copy, copy->type)));
    LLVMBuildAtomicRMW(b->ir, copy->operation, weft_advance(b, e->inputs[copy->input], each.index),
                       element, LLVMAtomicOrderingMonotonic, false);
    weft_end_if(b, after);
    weft_forbid_unrolling(
        weft_end_loop(b, each, (int64_t)weft_size_of(b, copy->type),
                      weft_binary_constant(b, LLVMAdd, first, WEFT_PRIVATISED_STEP)));
}

void weft_apply_privatised(struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    const struct weft_list *all = &e->kernel->privatised;
    for (size_t i = 0; i < all->count; i++) {
        const struct weft_privatised *copy = all->items[i];
        LLVMTypeRef type = step_type(b, copy);
        struct weft_counted_loop steps = weft_begin_loop(b, weft_integer(b->i64, 0), "apply");
        LLVMValueRef some = weft_load(b, type, element_at(e, copy, steps.index), 1);
        LLVMBasicBlockRef after =
            weft_begin_if(b, weft_any(b, weft_compare(b, LLVMIntNE, some, identity(copy, type))));
        apply_step(e, copy, steps.index);
        weft_end_if(b, after);
        weft_forbid_unrolling(weft_end_loop(b, steps, WEFT_PRIVATISED_STEP,
                                            weft_integer(b->i64, (int64_t)copy->bytes)));
    }
}
