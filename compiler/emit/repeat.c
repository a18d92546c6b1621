/* The fallback that makes widening total. Under a mask it is a loop over the set bits, which is
 * short code and quick for few lanes. */
#include "compiler/emit/widen.h"
#include "compiler/target/tuning.h"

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
    return weft_clone(w, instruction, operands);
}

/* An array in memory for each scalar in a result. Putting a lane into a register instead would
 * store and reload the whole vector each time, and stall on it. */
struct results {
    LLVMTypeRef type; /* of one lane */
    LLVMValueRef array;
    struct results *parts;
};

static struct results new_results(const struct weft_widener *w, LLVMTypeRef type)
{
    struct results results = {.type = type};
    unsigned count = weft_part_count(type);
    if (!count) {
        results.array =
            weft_new_variable(w->b, weft_wide_type(type == w->b->i1 ? w->b->i32 : type, w->width));
        return results;
    }
    results.parts = WEFT_NEW(struct results, count);
    for (unsigned i = 0; i < count; i++)
        results.parts[i] = new_results(w, weft_part_type(type, i));
    return results;
}

static void keep_result(const struct weft_builder *b, const struct results *results,
                        LLVMValueRef lane, LLVMValueRef value)
{
    LLVMValueRef array = results->array;
    if (!array) {
        for (unsigned i = 0; i < weft_part_count(results->type); i++)
            keep_result(b, &results->parts[i], lane, weft_part(b, value, i));
    } else if (is_addressable(b, LLVMGetAllocatedType(array))) {
        weft_store(b, results->type == b->i1 ? weft_resize(b, value, b->i32, true) : value,
                   element_address(b, array, lane), 1);
    } else {
        weft_store(b, weft_with_lane(b, weft_read(b, array), lane, value), array,
                   LLVMGetAlignment(array));
    }
}

static LLVMValueRef read_results(const struct weft_widener *w, const struct results *results)
{
    if (results->array) {
        LLVMValueRef lanes = weft_read(w->b, results->array);
        return results->type == w->b->i1 ? weft_compare_constant(w->b, LLVMIntSLT, lanes, 0)
                                         : lanes;
    }
    LLVMValueRef wide = LLVMGetPoison(weft_wide_type(results->type, w->width));
    for (unsigned i = 0; i < weft_part_count(results->type); i++)
        wide = weft_with_part(w->b, wide, i, read_results(w, &results->parts[i]));
    return wide;
}

static LLVMValueRef loop_over_lanes(struct weft_widener *w, LLVMValueRef instruction,
                                    const struct source *sources, bool keeps)
{
    const struct weft_builder *b = w->b;
    struct results results = keeps ? new_results(w, LLVMTypeOf(instruction)) : (struct results){0};
    LLVMValueRef all =
        weft_mask_bits(b, w->mask ? w->mask : LLVMConstAllOnes(LLVMVectorType(b->i1, w->width)));
    struct weft_counted_loop loop = weft_begin_loop(b, weft_resize(b, all, b->i64, false), "lanes");
    LLVMValueRef lane = weft_lowest_bit(b, loop.index),
                 result = do_lane(w, instruction, sources, lane);
    if (keeps)
        keep_result(b, &results, lane, result);

    LLVMValueRef rest =
        weft_binary(b, LLVMAnd, loop.index, weft_binary_constant(b, LLVMSub, loop.index, 1));
    LLVMAddIncoming(loop.index, &rest, &loop.header, 1);
    LLVMBasicBlockRef done = weft_new_block(b, "");
    weft_forbid_unrolling(
        LLVMBuildCondBr(b->ir, weft_compare_constant(b, LLVMIntNE, rest, 0), loop.header, done));
    weft_build_in(b, done);
    return keeps ? read_results(w, &results) : NULL;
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

/* The CPU learns for each instruction whether it depends on earlier stores. With many that update
 * scattered places it keeps guessing wrong, which on a Zen 4 takes fifteen times as long. */
static void update_every_lane(struct weft_widener *w, LLVMValueRef instruction,
                              const struct source *sources)
{
    const struct weft_builder *b = w->b;
    unsigned step = w->width < WEFT_MOST_UNROLLED_UPDATES ? w->width : WEFT_MOST_UNROLLED_UPDATES;
    struct weft_counted_loop loop = weft_begin_loop(b, weft_integer(b->i64, 0), "lanes");
    for (unsigned i = 0; i < step; i++)
        do_lane(w, instruction, sources, weft_binary_constant(b, LLVMAdd, loop.index, i));
    weft_forbid_unrolling(weft_end_loop(b, loop, step, weft_integer(b->i64, w->width)));
}

static void update_by_mask(struct weft_widener *w, LLVMValueRef instruction,
                           const struct source *sources)
{
    const struct weft_builder *b = w->b;
    LLVMBasicBlockRef all = weft_new_block(b, ""), some = weft_new_block(b, ""),
                      after = weft_new_block(b, "");
    LLVMBuildCondBr(b->ir, w->mask ? weft_all(b, w->mask) : weft_integer(b->i1, 1), all, some);
    weft_build_in(b, all);
    update_every_lane(w, instruction, sources);
    LLVMBuildBr(b->ir, after);
    weft_build_in(b, some);
    loop_over_lanes(w, instruction, sources, false);
    LLVMBuildBr(b->ir, after);
    weft_build_in(b, after);
}

LLVMValueRef weft_repeat_per_lane(struct weft_widener *w, LLVMValueRef instruction)
{
    bool updates = LLVMIsAAtomicRMWInst(instruction) && !LLVMGetFirstUse(instruction) &&
                   w->choices->of[WEFT_CODE];
    bool loops = w->mask || updates || LLVMIsACallInst(instruction) || !w->choices->of[WEFT_CODE];
    unsigned count = weft_operand_count(instruction);
    struct source *sources = WEFT_NEW(struct source, count);
    for (unsigned i = 0; i < count; i++)
        sources[i] = prepare(w, LLVMGetOperand(instruction, i), loops);
    LLVMTypeRef type = LLVMTypeIsSized(LLVMTypeOf(instruction))
                           ? weft_wide_type(LLVMTypeOf(instruction), w->width)
                           : NULL;
    if (updates) {
        update_by_mask(w, instruction, sources);
        return NULL;
    }
    return loops ? loop_over_lanes(w, instruction, sources, type != NULL)
                 : do_every_lane(w, instruction, sources, type);
}
