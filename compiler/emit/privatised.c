/* Starts a thread's totals (lower/totals.c) before a run of groups, and applies them after it. */
#include "compiler/emit/entry.h"
#include "compiler/ir/lanes.h"

/* What an update leaves no mark with, so such a total need not, and must not, be applied: it may
 * lie past the end of the buffer. */
static LLVMValueRef neutral(const struct weft_totals *totals, LLVMTypeRef type)
{
    uint64_t sign = UINT64_C(1) << (LLVMGetIntTypeWidth(totals->type) - 1);
    switch (totals->operation) {
    case LLVMAtomicRMWBinOpAnd:
    case LLVMAtomicRMWBinOpUMin: return LLVMConstAllOnes(type);
    case LLVMAtomicRMWBinOpMax: return weft_integer(type, (int64_t)-sign);
    case LLVMAtomicRMWBinOpMin: return weft_integer(type, (int64_t)(sign - 1));
    default: return LLVMConstNull(type);
    }
}

static LLVMTypeRef step_type(const struct weft_builder *b, const struct weft_totals *totals)
{
    return LLVMVectorType(totals->type, WEFT_TOTALS_STEP / weft_size_of(b, totals->type));
}

static LLVMValueRef total_at(const struct weft_entry *e, const struct weft_totals *totals,
                             LLVMValueRef offset)
{
    return weft_advance(
        e->b, weft_advance_by(e->b, e->inputs[WEFT_IN_TOTALS], (int64_t)totals->offset), offset);
}

void weft_start_totals(struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    const struct weft_list *all = &e->job->body->totals;
    const struct weft_totals *last = all->count ? all->items[all->count - 1] : NULL;
    LLVMValueRef block =
        weft_new_variable(b, LLVMArrayType2(b->i8, last ? last->offset + last->bytes : 0));
    if (last)
        LLVMSetAlignment(block, WEFT_TOTALS_STEP);
    e->inputs[WEFT_IN_TOTALS] = block;
    for (size_t i = 0; i < all->count; i++) {
        const struct weft_totals *totals = all->items[i];
        struct weft_counted_loop steps = weft_begin_loop(b, weft_integer(b->i64, 0), "clear");
        weft_store(b, neutral(totals, step_type(b, totals)), total_at(e, totals, steps.index), 1);
        weft_set_loop_property(
            weft_end_loop(b, steps, WEFT_TOTALS_STEP, weft_integer(b->i64, (int64_t)totals->bytes)),
            "llvm.loop.unroll.disable");
    }
}

/* Goes on in a new block if the condition holds, and returns the block to join again at. */
static LLVMBasicBlockRef begin_if(const struct weft_builder *b, LLVMValueRef condition)
{
    LLVMBasicBlockRef then = weft_new_block(b, ""), after = weft_new_block(b, "");
    LLVMBuildCondBr(b->ir, condition, then, after);
    weft_build_in(b, then);
    return after;
}

static void end_if(const struct weft_builder *b, LLVMBasicBlockRef after)
{
    LLVMBuildBr(b->ir, after);
    weft_build_in(b, after);
}

static void apply_step(const struct weft_entry *e, const struct weft_totals *totals,
                       LLVMValueRef first)
{
    const struct weft_builder *b = e->b;
    struct weft_counted_loop each = weft_begin_loop(b, first, "total");
    LLVMValueRef total = weft_load(b, totals->type, total_at(e, totals, each.index), 1);
    LLVMBasicBlockRef after =
        begin_if(b, weft_compare(b, LLVMIntNE, total, neutral(totals, totals->type)));
    LLVMBuildAtomicRMW(b->ir, totals->operation,
                       weft_advance(b, e->inputs[totals->input], each.index), total,
                       LLVMAtomicOrderingMonotonic, false);
    end_if(b, after);
    weft_set_loop_property(weft_end_loop(b, each, (int64_t)weft_size_of(b, totals->type),
                                         weft_binary_constant(b, LLVMAdd, first, WEFT_TOTALS_STEP)),
                           "llvm.loop.unroll.disable");
}

void weft_apply_totals(struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    const struct weft_list *all = &e->job->body->totals;
    for (size_t i = 0; i < all->count; i++) {
        const struct weft_totals *totals = all->items[i];
        LLVMTypeRef type = step_type(b, totals);
        struct weft_counted_loop steps = weft_begin_loop(b, weft_integer(b->i64, 0), "apply");
        LLVMValueRef some = weft_load(b, type, total_at(e, totals, steps.index), 1);
        LLVMBasicBlockRef after =
            begin_if(b, weft_any(b, weft_compare(b, LLVMIntNE, some, neutral(totals, type))));
        apply_step(e, totals, steps.index);
        end_if(b, after);
        weft_set_loop_property(
            weft_end_loop(b, steps, WEFT_TOTALS_STEP, weft_integer(b->i64, (int64_t)totals->bytes)),
            "llvm.loop.unroll.disable");
    }
}
