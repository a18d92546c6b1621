/* Gives a tile its IDs and its private memory, and writes the region's code for it. */
#include "compiler/analysis/axes.h"
#include "compiler/bridge/utilities.h"
#include "compiler/emit/entry.h"

/* One of a tile's copies. */
struct placing {
    const struct weft_entry *e;
    const struct weft_builder *b;
    unsigned lanes, copy;
    LLVMValueRef position[3];
};

/* Counts items as if each row were padded to a multiple of `lanes`. */
static LLVMValueRef padded_index(const struct placing *p, unsigned lanes)
{
    const struct weft_builder *b = p->b;
    LLVMValueRef const *size = p->e->size;
    LLVMValueRef width = weft_binary_constant(
        b, LLVMAnd, weft_binary_constant(b, LLVMAdd, size[0], lanes - 1), -(int64_t)lanes);
    if (p->e->kernel->space.axis == WEFT_ALONG_GROUPS)
        width = weft_integer(b->i64, lanes);
    LLVMValueRef row =
        weft_binary(b, LLVMAdd, weft_binary(b, LLVMMul, p->position[2], size[1]), p->position[1]);
    return weft_binary(b, LLVMAdd, weft_binary(b, LLVMMul, row, width),
                       weft_binary_constant(b, LLVMAnd, p->position[0], -(int64_t)lanes));
}

static bool is_divided(const struct placing *p, unsigned input)
{
    return p->e->kernel->space.axis == WEFT_ALONG_XY && input < WEFT_IN_GROUP_ID;
}

/* Floats divide such small numbers exactly, and much faster than integers do. */
static LLVMValueRef divide(const struct weft_builder *b, LLVMValueRef dividend, LLVMValueRef size)
{
    size = weft_resize(b, size, b->i32, true);
    if (!weft_is_vector(LLVMTypeOf(dividend)))
        return weft_binary(b, LLVMUDiv, dividend, size);
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(dividend));
    if (LLVMIsConstant(size))
        return weft_binary(b, LLVMUDiv, dividend, weft_splat(b, size, lanes));
    LLVMTypeRef real = LLVMFloatTypeInContext(b->context), reals = LLVMVectorType(real, lanes);
    LLVMValueRef reciprocal =
        weft_binary(b, LLVMFDiv, LLVMConstReal(real, 1), LLVMBuildSIToFP(b->ir, size, real, ""));
    LLVMValueRef middle = weft_binary(b, LLVMFAdd, LLVMBuildSIToFP(b->ir, dividend, reals, ""),
                                      LLVMConstReal(reals, 0.5));
    return LLVMBuildFPToSI(b->ir,
                           weft_binary(b, LLVMFMul, middle, weft_splat(b, reciprocal, lanes)),
                           LLVMTypeOf(dividend), "");
}

/* A local ID from the linear one, for one lane or a vector of them. */
static LLVMValueRef divided_id(const struct placing *p, unsigned dimension, LLVMValueRef linear)
{
    const struct weft_builder *b = p->b;
    LLVMValueRef const *local = &p->e->inputs[WEFT_IN_LOCAL_SIZE];
    for (unsigned before = 0; before < dimension; before++)
        linear = divide(b, linear, local[before]);
    if (dimension == 2 || (dimension == 1 && p->e->kernel->space.local[2] == 1))
        return linear;
    LLVMValueRef size = weft_resize(b, local[dimension], b->i32, true);
    if (weft_is_vector(LLVMTypeOf(linear)))
        size = weft_splat(b, size, p->lanes);
    return weft_binary(b, LLVMSub, linear,
                       weft_binary(b, LLVMMul, divide(b, linear, local[dimension]), size));
}

static LLVMValueRef id_of_first_lane(const struct placing *p, unsigned input)
{
    const struct weft_builder *b = p->b;
    LLVMValueRef id = p->e->inputs[input];
    if (is_divided(p, input)) {
        LLVMValueRef linear = weft_resize(b, p->position[0], b->i32, true);
        return weft_binary(b, LLVMAdd, id,
                           weft_resize(b, divided_id(p, input % 3, linear), b->i64, false));
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        int32_t stride = p->e->kernel->space.strides[axis][input];
        LLVMValueRef step =
            stride ? weft_binary_constant(b, LLVMMul, p->position[axis], stride) : NULL;
        if (step)
            id = LLVMIsNull(id) ? step : weft_binary(b, LLVMAdd, id, step);
    }
    return id;
}

static LLVMValueRef input_of_first_lane(const struct placing *p, unsigned input)
{
    const struct weft_builder *b = p->b;
    const struct weft_entry *e = p->e;
    if (input < WEFT_ID_INPUTS)
        return id_of_first_lane(p, input);
    switch (input) {
    case WEFT_IN_SUB_GROUP_ID:
        return weft_binary_constant(b, LLVMUDiv, padded_index(p, e->job->sub_group_size),
                                    e->job->sub_group_size);
    case WEFT_IN_SUB_GROUP_LANE:
    case WEFT_IN_TILE_LANE: return weft_integer(b->i64, 0);
    case WEFT_IN_TILE_LANES: return weft_integer(b->i64, p->lanes);
    case WEFT_IN_TILE_BLOCK:
        return weft_advance_by(b, e->inputs[input],
                               (int64_t)(e->memory.tile_bytes * p->lanes * p->copy));
    case WEFT_IN_ITEM_LANE:
        return weft_binary_constant(b, LLVMAnd, p->position[0],
                                    p->lanes == e->item_lanes ? 0 : e->item_lanes - 1);
    case WEFT_IN_ITEM_BLOCK:
        return weft_advance(b, e->inputs[input],
                            weft_binary_constant(b, LLVMMul, padded_index(p, e->item_lanes),
                                                 (int64_t)e->memory.item_bytes));
    default: return e->inputs[input];
    }
}

static LLVMValueRef as_parameter(const struct weft_builder *b, LLVMValueRef value,
                                 LLVMValueRef parameter)
{
    return LLVMTypeOf(value) == LLVMTypeOf(parameter)
               ? value
               : weft_resize(b, value, LLVMTypeOf(parameter), true);
}

static LLVMValueRef divided_ids(const struct placing *p, unsigned input, LLVMValueRef parameter)
{
    const struct weft_builder *b = p->b;
    LLVMValueRef linear = weft_binary(
        b, LLVMOr, weft_splat(b, weft_resize(b, p->position[0], b->i32, true), p->lanes),
        weft_steps(b->i32, p->lanes, 1));
    LLVMValueRef ids = weft_resize(b, divided_id(p, input % 3, linear),
                                   weft_wide_type(LLVMTypeOf(parameter), p->lanes), false);
    return weft_binary(b, LLVMAdd, ids,
                       weft_splat(b, as_parameter(b, p->e->inputs[input], parameter), p->lanes));
}

static struct placing place(const struct weft_entry *e, const struct weft_tile *tile, unsigned copy)
{
    const struct weft_builder *b = e->b;
    return (struct placing){
        .e = e,
        .b = b,
        .lanes = tile->lanes,
        .copy = copy,
        .position = {weft_binary_constant(b, LLVMAdd, tile->position[0],
                                          copy % tile->copies[0] * tile->lanes),
                     weft_binary_constant(b, LLVMAdd, tile->position[1], copy / tile->copies[0]),
                     tile->position[2]}};
}

static void define_inputs(const struct weft_entry *e, const struct weft_tile *tile,
                          struct weft_widener *w)
{
    LLVMValueRef region = tile->region->function;
    for (unsigned input = 0; input < LLVMCountParams(region); input++) {
        LLVMValueRef parameter = LLVMGetParam(region, input);
        if (!LLVMGetFirstUse(parameter))
            continue;
        WEFT_EACH_COPY(w, parameter)
        {
            struct placing p = place(e, tile, w->copy);
            struct weft_value *forms = weft_value_of(w, parameter);
            struct weft_shape shape = weft_shape_of(w->along, parameter);
            forms->scalar = input_of_first_lane(&p, input);
            if (!weft_is_affine(shape))
                forms->scalar = as_parameter(p.b, forms->scalar, parameter);
            if (shape.kind > WEFT_MODULAR)
                forms->wide = divided_ids(&p, input, parameter);
        }
    }
}

/* A plain copy keeps what a debugger needs. */
static void copy_region(const struct placing *p, LLVMValueRef region)
{
    const struct weft_builder *b = p->b;
    weft_cloner cloner = weft_llvm_cloner_create();
    for (unsigned input = 0; input < LLVMCountParams(region); input++) {
        LLVMValueRef parameter = LLVMGetParam(region, input);
        if (LLVMGetFirstUse(parameter))
            weft_llvm_cloner_replace(cloner, parameter,
                                     as_parameter(b, input_of_first_lane(p, input), parameter));
    }
    unsigned count = LLVMCountBasicBlocks(region);
    LLVMBasicBlockRef *blocks = WEFT_NEW(LLVMBasicBlockRef, count);
    LLVMGetBasicBlocks(region, blocks);
    weft_llvm_cloner_copy(cloner, blocks, count, weft_current_function(b));
    LLVMBuildBr(b->ir, weft_llvm_cloner_find_block(cloner, blocks[0]));
    LLVMBasicBlockRef done = weft_new_block(b, "");
    for (unsigned i = 0; i < count; i++) {
        LLVMBasicBlockRef copy = weft_llvm_cloner_find_block(cloner, blocks[i]);
        if (!LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(copy)))
            continue;
        LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(copy));
        weft_build_in(b, copy);
        LLVMBuildBr(b->ir, done);
    }
    weft_build_in(b, done);
    weft_llvm_cloner_destroy(cloner);
}

void weft_run_tile(struct weft_entry *e, const struct weft_tile *tile)
{
    LLVMValueRef region = tile->region->function;
    if (tile->lanes == 1 && !tile->bail_out && !weft_uses_sub_groups(region)) {
        struct placing p = place(e, tile, 0);
        copy_region(&p, region);
        return;
    }
    struct weft_subject subject = {.flow = weft_find_flow(region, false),
                                   .space = &tile->region->space};
    struct weft_widener w = {
        .machine = e->job->machine,
        .choices = weft_choices_of(e, tile->region),
        .b = e->b,
        .width = tile->lanes,
        .copies = {tile->copies[0], tile->copies[1]},
        .along = weft_shapes_along_lanes(subject, tile->lanes, tile->bail_out),
        .bail_out = tile->bail_out,
    };
    for (unsigned axis = 0; axis < 2; axis++)
        w.across[axis] = tile->copies[axis] > 1 ? weft_shapes_across_copies(w.along, axis) : NULL;
    /* The plan saw the region before it was anchored. Should that have lost what let copies share
     * their branches, the fallback does all the work. */
    for (unsigned axis = 0; axis < 2; axis++) {
        if (w.across[axis] && (w.along->diverges || w.across[axis]->diverges)) {
            weft_bail_out_unless(&w, LLVMConstNull(LLVMInt1TypeInContext(e->b->context)));
            return;
        }
    }
    define_inputs(e, tile, &w);
    weft_widen(&w, tile->mask);
}
