/* The fallback that makes widening total. Under a mask it is a loop over the set bits, which is
 * short code and quick for few lanes. */
#include "compiler/vectorise/widen.h"

/* One operand, ready for its lanes to be fetched. */
struct source {
    LLVMValueRef original;
    struct weft_addresses addresses; /* of a pointer */
    LLVMValueRef wide;               /* else, unless it is uniform or affine */
    LLVMValueRef spilled;            /* `wide` or the offsets, in memory */
};

static bool is_addressable(const struct weft_builder *b, LLVMTypeRef wide)
{
    return weft_is_vector(wide) && LLVMSizeOfTypeInBits(b->layout, LLVMGetElementType(wide)) ==
                                       8 * weft_size_of(b, LLVMGetElementType(wide));
}

static LLVMValueRef element_address(const struct weft_builder *b, LLVMValueRef array,
                                    LLVMValueRef lane)
{
    return LLVMBuildGEP2(b->ir, LLVMGetElementType(LLVMGetAllocatedType(array)), array, &lane, 1,
                         "");
}

static struct source prepare(struct weft_widener *w, LLVMValueRef operand, bool spills)
{
    struct source source = {.original = operand};
    if (weft_shape_of(w->along, operand).kind <= WEFT_MODULAR)
        return source;
    if (weft_is_pointer(LLVMTypeOf(operand)))
        source.addresses = weft_addresses_of(w, operand);
    source.wide = source.addresses.offsets ? source.addresses.offsets : weft_wide(w, operand);
    if (spills && is_addressable(w->b, LLVMTypeOf(source.wide))) {
        source.spilled = weft_new_variable(w->b, LLVMTypeOf(source.wide));
        weft_store(w->b, source.wide, source.spilled, LLVMGetAlignment(source.spilled));
    }
    return source;
}

static LLVMValueRef fetch(struct weft_widener *w, const struct source *source, LLVMValueRef lane)
{
    const struct weft_builder *b = w->b;
    struct weft_shape shape = weft_shape_of(w->along, source->original);
    LLVMTypeRef type = LLVMTypeOf(source->original);
    if (shape.kind == WEFT_UNIFORM)
        return weft_scalar(w, source->original);
    if (!source->wide) {
        LLVMValueRef base = weft_scalar(w, source->original);
        LLVMValueRef step = weft_binary_constant(b, LLVMMul, lane, shape.stride);
        return weft_is_pointer(type)
                   ? weft_advance(b, base, step)
                   : weft_resize(b, weft_binary(b, LLVMAdd, base, step), type, true);
    }
    LLVMValueRef value = source->spilled
                             ? weft_load(b, LLVMGetElementType(LLVMTypeOf(source->wide)),
                                         element_address(b, source->spilled, lane), 1)
                             : weft_lane(b, source->wide, type, lane);
    return source->addresses.base ? weft_advance(b, source->addresses.base, value) : value;
}

static LLVMValueRef do_lane(struct weft_widener *w, LLVMValueRef instruction,
                            const struct source *sources, LLVMValueRef lane)
{
    unsigned count = weft_operand_count(instruction);
    LLVMValueRef operands[count + 1];
    for (unsigned i = 0; i < count; i++)
        operands[i] = fetch(w, &sources[i], lane);
    return weft_copy(w, instruction, operands);
}

static LLVMValueRef loop_over_lanes(struct weft_widener *w, LLVMValueRef instruction,
                                    const struct source *sources, LLVMTypeRef result_type)
{
    const struct weft_builder *b = w->b;
    LLVMValueRef results = result_type ? weft_new_variable(b, result_type) : NULL;
    LLVMValueRef all =
        weft_mask_bits(b, w->mask ? w->mask : LLVMConstAllOnes(LLVMVectorType(b->i1, w->width)));
    struct weft_counted_loop loop = weft_begin_loop(b, weft_resize(b, all, b->i64, false), "lanes");
    LLVMValueRef lane = weft_lowest_bit(b, loop.index),
                 result = do_lane(w, instruction, sources, lane);
    if (results && is_addressable(b, result_type))
        weft_store(b, result, element_address(b, results, lane), 1);
    else if (results)
        weft_store(b, weft_with_lane(b, weft_read(b, results), lane, result), results,
                   LLVMGetAlignment(results));

    LLVMValueRef rest =
        weft_binary(b, LLVMAnd, loop.index, weft_binary_constant(b, LLVMSub, loop.index, 1));
    LLVMAddIncoming(loop.index, &rest, &loop.header, 1);
    LLVMBasicBlockRef done = weft_new_block(b, "");
    weft_set_loop_property(
        LLVMBuildCondBr(b->ir, weft_compare_constant(b, LLVMIntNE, rest, 0), loop.header, done),
        "llvm.loop.unroll.disable");
    weft_build_in(b, done);
    return results ? weft_read(b, results) : NULL;
}

static LLVMValueRef do_every_lane(struct weft_widener *w, LLVMValueRef instruction,
                                  const struct source *sources, LLVMTypeRef type)
{
    LLVMValueRef results = type ? LLVMGetPoison(type) : NULL;
    for (unsigned i = 0; i < w->width; i++) {
        LLVMValueRef lane = weft_integer(w->b->i64, i),
                     result = do_lane(w, instruction, sources, lane);
        if (results)
            results = weft_with_lane(w->b, results, lane, result);
    }
    return results;
}

static void do_by_mask(struct weft_widener *w, LLVMValueRef instruction,
                       const struct source *sources)
{
    const struct weft_builder *b = w->b;
    LLVMBasicBlockRef all = weft_new_block(b, ""), some = weft_new_block(b, ""),
                      after = weft_new_block(b, "");
    LLVMBuildCondBr(b->ir, weft_all(b, w->mask), all, some);
    weft_build_in(b, all);
    do_every_lane(w, instruction, sources, NULL);
    LLVMBuildBr(b->ir, after);
    weft_build_in(b, some);
    loop_over_lanes(w, instruction, sources, NULL);
    LLVMBuildBr(b->ir, after);
    weft_build_in(b, after);
}

LLVMValueRef weft_repeat_per_lane(struct weft_widener *w, LLVMValueRef instruction)
{
    if (!weft_is_plain_access(instruction) &&
        !weft_block_of(w->along->request.flow, instruction)->rare)
        weft_report(w, instruction, "repeated for each work-item");
    bool loops = w->mask || LLVMIsACallInst(instruction) || !weft_knows(w->job, WEFT_FACT_HOT);
    unsigned count = weft_operand_count(instruction);
    struct source *sources = WEFT_NEW(struct source, count);
    for (unsigned i = 0; i < count; i++)
        sources[i] = prepare(w, LLVMGetOperand(instruction, i), loops);
    LLVMTypeRef type = LLVMTypeIsSized(LLVMTypeOf(instruction))
                           ? weft_wide_type(LLVMTypeOf(instruction), w->width)
                           : NULL;
    if (w->mask && w->give_up && LLVMIsAAtomicRMWInst(instruction) &&
        LLVMIsAtomicSingleThread(instruction) && !LLVMGetFirstUse(instruction)) {
        do_by_mask(w, instruction, sources);
        return NULL;
    }
    return loops ? loop_over_lanes(w, instruction, sources, type)
                 : do_every_lane(w, instruction, sources, type);
}
