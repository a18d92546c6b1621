/* Gives a tile its IDs and its private memory, and writes the region's code for it. */
#include "compiler/bridge/utilities.h"
#include "compiler/emit/entry.h"
#include "compiler/emit/widen.h"

struct placing {
    const struct weft_entry *e;
    const struct weft_builder *b;
    struct weft_tile tile;
    LLVMValueRef position[3];
    unsigned row;
    LLVMValueRef linear_ids[3]; /* vectors of local IDs, in a linear body */
};

/* Counts items as if each row were padded to a multiple of `lanes`. */
static LLVMValueRef padded_index(const struct placing *p, unsigned lanes)
{
    const struct weft_builder *b = p->b;
    LLVMValueRef const *size = p->e->size;
    LLVMValueRef width = weft_binary_constant(
        b, LLVMAnd, weft_binary_constant(b, LLVMAdd, size[0], lanes - 1), -(int64_t)lanes);
    LLVMValueRef row =
        weft_binary(b, LLVMAdd, weft_binary(b, LLVMMul, p->position[2], size[1]), p->position[1]);
    return weft_binary(b, LLVMAdd, weft_binary(b, LLVMMul, row, width),
                       weft_binary_constant(b, LLVMAnd, p->position[0], -(int64_t)lanes));
}

/* For the first lane. */
static LLVMValueRef input_value(const struct placing *p, unsigned input)
{
    const struct weft_builder *b = p->b;
    const struct weft_job *job = p->e->job;
    const struct weft_body *body = job->body;
    LLVMValueRef first = p->e->inputs[input];
    if (input < WEFT_IN_LOCAL_ID || (input == WEFT_IN_GROUP_ID && body->merges_groups))
        return weft_binary(b, LLVMAdd, first, p->position[input % 3]);
    if (input < WEFT_IN_GROUP_ID)
        return p->position[input % 3];
    switch (input) {
    case WEFT_IN_SUB_GROUP_ID:
        return weft_binary_constant(b, LLVMUDiv, padded_index(p, job->sub_group_size),
                                    job->sub_group_size);
    case WEFT_IN_SUB_GROUP_LANE:
    case WEFT_IN_TILE_LANE: return weft_integer(b->i64, 0);
    case WEFT_IN_TILE_LANES: return weft_integer(b->i64, p->tile.width);
    case WEFT_IN_TILE_BLOCK:
        return weft_advance_by(b, first, (int64_t)(body->tile_bytes * p->tile.width * p->row));
    case WEFT_IN_ITEM_LANE:
        return weft_binary_constant(b, LLVMAnd, p->position[0],
                                    p->tile.width == body->item_lanes ? 0 : body->item_lanes - 1);
    case WEFT_IN_ITEM_BLOCK:
        return weft_advance(b, first,
                            weft_binary_constant(b, LLVMMul, padded_index(p, body->item_lanes),
                                                 (int64_t)body->item_bytes));
    default: return first;
    }
}

static LLVMValueRef as_parameter(const struct weft_builder *b, LLVMValueRef value,
                                 LLVMValueRef parameter)
{
    return LLVMTypeOf(value) == LLVMTypeOf(parameter)
               ? value
               : weft_resize(b, value, LLVMTypeOf(parameter), true);
}

/* Floats divide such small numbers exactly, and much faster than integers do. */
static void find_linear_ids(struct placing *p)
{
    const struct weft_builder *b = p->b;
    unsigned width = p->tile.width;
    LLVMTypeRef real = LLVMFloatTypeInContext(b->context), reals = LLVMVectorType(real, width);
    LLVMValueRef rest =
        weft_binary(b, LLVMAdd, weft_splat(b, weft_resize(b, p->position[0], b->i32, true), width),
                    weft_steps(b->i32, width, 1));
    for (unsigned axis = 0; axis < 2; axis++) {
        LLVMValueRef size = weft_resize(b, p->e->size[axis], b->i32, true);
        LLVMValueRef reciprocal = weft_binary(b, LLVMFDiv, LLVMConstReal(real, 1),
                                              LLVMBuildSIToFP(b->ir, size, real, ""));
        LLVMValueRef middle = weft_binary(b, LLVMFAdd, LLVMBuildSIToFP(b->ir, rest, reals, ""),
                                          LLVMConstReal(reals, 0.5));
        LLVMValueRef quotient = LLVMBuildFPToSI(
            b->ir, weft_binary(b, LLVMFMul, middle, weft_splat(b, reciprocal, width)),
            LLVMTypeOf(rest), "");
        p->linear_ids[axis] = weft_binary(
            b, LLVMSub, rest, weft_binary(b, LLVMMul, quotient, weft_splat(b, size, width)));
        rest = quotient;
    }
    p->linear_ids[2] = rest;
}

static LLVMValueRef linear_input(const struct placing *p, unsigned input, LLVMValueRef parameter)
{
    const struct weft_builder *b = p->b;
    LLVMValueRef ids = weft_resize(b, p->linear_ids[input % 3],
                                   weft_wide_type(LLVMTypeOf(parameter), p->tile.width), false);
    if (input >= WEFT_IN_LOCAL_ID)
        return ids;
    return weft_binary(
        b, LLVMAdd, ids,
        weft_splat(b, as_parameter(b, p->e->inputs[input], parameter), p->tile.width));
}

static void define_inputs(struct placing p, struct weft_widener *w, LLVMValueRef region)
{
    bool linear = w->job->body->linear;
    LLVMValueRef first_row = p.position[p.tile.row_axis];
    if (linear)
        find_linear_ids(&p);
    for (unsigned input = 0; input < LLVMCountParams(region); input++) {
        LLVMValueRef parameter = LLVMGetParam(region, input);
        for (w->row = 0; LLVMGetFirstUse(parameter) && w->row < weft_rows_of(w, parameter);
             w->row++) {
            struct weft_row_value *forms = weft_row_value(w, parameter);
            p.row = w->row;
            p.position[p.tile.row_axis] = weft_binary_constant(p.b, LLVMAdd, first_row, p.row);
            if (linear && input < WEFT_IN_GROUP_ID)
                forms->wide = linear_input(&p, input, parameter);
            else if (weft_is_uniform(w->along, parameter))
                forms->scalar = as_parameter(p.b, input_value(&p, input), parameter);
            else
                forms->scalar = input_value(&p, input);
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
        weft_llvm_cloner_replace(cloner, parameter,
                                 as_parameter(b, input_value(p, input), parameter));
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

void weft_run_tile(struct weft_entry *e, const struct weft_region *region, struct weft_tile tile,
                   LLVMValueRef const position[3], LLVMValueRef mask, LLVMBasicBlockRef give_up)
{
    struct placing p = {
        .e = e, .b = e->b, .tile = tile, .position = {position[0], position[1], position[2]}};
    if (!tile.along) {
        copy_region(&p, region->function);
        return;
    }
    struct weft_widener w = {
        .job = e->job,
        .b = e->b,
        .width = tile.width,
        .rows = tile.rows,
        .along = tile.along,
        .across = tile.across,
        .give_up = give_up,
        .reports = give_up || !region->fast.width,
    };
    define_inputs(p, &w, tile.along->request.flow->function);
    weft_widen(&w, mask);
}
