/* Writes a function's blocks as its schedule says. Phis and masks are variables that each edge
 * assigns, in its own lanes only if others may have arrived before; SROA makes phis of them. */
#include "compiler/emit/widen.h"

struct step_code {
    LLVMBasicBlockRef start;
    LLVMValueRef mask;
};

struct control {
    struct weft_widener *w;
    const struct weft_builder *b;
    const struct weft_schedule *schedule;
    struct step_code **steps;    /* by loop index and position; one more for leaving the level */
    LLVMValueRef *arrived;       /* by block index: the variable for its mask */
    struct weft_map phi_storage; /* -> a variable for each copy */
    LLVMValueRef result;
    /* While a loop's copy for full tiles is written: the loop, and where its masked copy starts. */
    const struct weft_level *full;
    LLVMBasicBlockRef masked_start;
};

static struct step_code *code_at(const struct control *c, const struct weft_level *level,
                                 size_t position)
{
    return &c->steps[level->loop->index][position];
}

static LLVMTypeRef mask_type(const struct control *c)
{
    return LLVMVectorType(c->b->i1, c->w->width);
}

static bool is_scalar(const struct control *c, LLVMValueRef phi)
{
    return weft_shape_of(c->w->along, phi).kind <= WEFT_MODULAR;
}

static LLVMValueRef phi_variable(struct control *c, LLVMValueRef phi)
{
    struct weft_widener *w = c->w;
    LLVMValueRef *variables = weft_map_get(&c->phi_storage, phi);
    if (!variables)
        weft_map_put(&c->phi_storage, phi,
                     variables = WEFT_NEW(LLVMValueRef, w->copies[0] * w->copies[1]));
    LLVMValueRef *variable = &variables[weft_copy_with(w, phi)];
    if (!*variable) {
        LLVMTypeRef type = LLVMTypeOf(phi);
        if (!is_scalar(c, phi))
            type = weft_wide_type(type, w->width);
        else if (!weft_is_uniform(w->along, phi) && !weft_is_pointer(type))
            type = c->b->i64;
        *variable = weft_new_variable(c->b, type);
    }
    return *variable;
}

static void assign(const struct control *c, LLVMValueRef variable, LLVMValueRef value)
{
    weft_store(c->b, value, variable, LLVMGetAlignment(variable));
}

/* Whether a block's lanes are found by adding up those of the edges to it. */
static bool collects_lanes(const struct control *c, const struct weft_block *block)
{
    const struct weft_step *step = c->schedule->steps[block->index];
    if (step->position == 0)
        return step->level->outer && step->level->divergent;
    return !step->same_lanes && weft_first_deferred(step) != SIZE_MAX;
}

static bool others_may_have_arrived(const struct control *c, const struct weft_step *step,
                                    const struct weft_block *target)
{
    for (;; step = step->level->outer) {
        size_t position = weft_position_of(c->schedule, step->level, target);
        if (position < step->level->count)
            return weft_is_deferred(step, position);
        if (step->level->divergent)
            return true;
    }
}

static void take_edge(struct control *c, const struct weft_step *step,
                      const struct weft_block *target, LLVMValueRef lanes)
{
    struct weft_widener *w = c->w;
    bool merges = others_may_have_arrived(c, step, target);
    WEFT_EACH_PHI (phi, target->ref) {
        LLVMValueRef incoming = weft_phi_value_from(phi, step->block->ref);
        WEFT_EACH_COPY(w, phi)
        {
            LLVMValueRef variable = phi_variable(c, phi), value;
            if (LLVMIsUndef(incoming))
                value = LLVMGetUndef(LLVMGetAllocatedType(variable));
            else
                value = is_scalar(c, phi) ? weft_scalar(w, incoming) : weft_wide(w, incoming);
            if (merges && !is_scalar(c, phi))
                value = weft_blend(c->b, lanes, value, weft_read(c->b, variable));
            assign(c, variable, value);
        }
    }
    LLVMValueRef arrived = c->arrived[target->index];
    if (!arrived)
        return;
    lanes = lanes ? lanes : LLVMConstAllOnes(mask_type(c));
    assign(c, arrived, merges ? weft_binary(c->b, LLVMOr, weft_read(c->b, arrived), lanes) : lanes);
}

static LLVMBasicBlockRef earliest(const struct control *c, const struct weft_step *step,
                                  size_t position)
{
    size_t deferred = weft_first_deferred(step);
    return code_at(c, step->level, deferred < position ? deferred : position)->start;
}

/* Where control goes when all of a step's lanes want `target`. */
static LLVMBasicBlockRef next_towards(const struct control *c, const struct weft_step *step,
                                      const struct weft_block *target)
{
    size_t position = weft_position_of(c->schedule, step->level, target);
    if (position == step->level->count && !step->level->divergent)
        return next_towards(c, step->level->outer, target);
    return earliest(c, step, position);
}

static LLVMBasicBlockRef next_after_split(const struct control *c, const struct weft_step *step,
                                          const struct weft_list *targets)
{
    size_t first = step->level->count;
    for (size_t i = 0; i < targets->count; i++) {
        size_t position = weft_position_of(c->schedule, step->level, targets->items[i]);
        first = position && position < first ? position : first;
    }
    return earliest(c, step, first);
}

/* If no lane leaves the loop, goes straight to the next iteration and blends no results. */
static void repeat_if_all_stay(struct control *c, const struct weft_step *step, LLVMValueRef taken)
{
    const struct weft_builder *b = c->b;
    const struct weft_block *header = step->level->loop->header;
    LLVMValueRef stays =
        step->block->successors.items[0] == header ? taken : LLVMBuildNot(b->ir, taken, "");
    LLVMBasicBlockRef all = weft_new_block(b, ""), some = weft_new_block(b, "");
    LLVMBuildCondBr(b->ir, weft_all(b, weft_narrow_mask(b, c->w->mask, stays)), all, some);
    weft_build_in(b, all);
    take_edge(c, step, header, NULL);
    LLVMBuildBr(b->ir, code_at(c, step->level, 0)->start);
    weft_build_in(b, some);
}

static void split(struct control *c, const struct weft_step *step, LLVMValueRef condition)
{
    const struct weft_builder *b = c->b;
    LLVMValueRef taken = weft_wide(c->w, condition), again = NULL;
    LLVMBasicBlockRef repeat = code_at(c, step->level, 0)->start;
    if (step->level == c->full &&
        weft_list_has(&step->block->successors, step->level->loop->header)) {
        repeat_if_all_stay(c, step, taken);
        repeat = c->masked_start;
    }
    for (size_t i = 0; i < 2; i++) {
        const struct weft_block *target = step->block->successors.items[i];
        LLVMValueRef lanes =
            weft_narrow_mask(b, c->w->mask, i ? LLVMBuildNot(b->ir, taken, "") : taken);
        take_edge(c, step, target, lanes);
        if (target == step->level->loop->header)
            again = lanes;
    }
    LLVMBasicBlockRef next = next_after_split(c, step, &step->block->successors);
    if (again)
        LLVMBuildCondBr(b->ir, weft_any(b, again), repeat, next);
    else
        LLVMBuildBr(b->ir, next);
}

static void leave_block(struct control *c, const struct weft_step *step, LLVMValueRef branch)
{
    const struct weft_builder *b = c->b;
    const struct weft_list *targets = &step->block->successors;
    if (!targets->count) {
        if (c->result)
            assign(c, c->result, weft_wide(c->w, LLVMGetOperand(branch, 0)));
        LLVMBuildBr(b->ir, earliest(c, step, step->level->count));
        return;
    }
    if (step->splits) {
        split(c, step, LLVMGetCondition(branch));
        return;
    }
    LLVMBasicBlockRef edges[2] = {LLVMGetInsertBlock(b->ir)};
    if (targets->count == 2) {
        edges[0] = weft_new_block(b, "");
        edges[1] = weft_new_block(b, "");
        LLVMValueRef copy =
            LLVMBuildCondBr(b->ir, weft_scalar(c->w, LLVMGetCondition(branch)), edges[0], edges[1]);
        unsigned weights = weft_metadata_kind(branch, "prof");
        LLVMSetMetadata(copy, weights, LLVMGetMetadata(branch, weights));
    }
    for (size_t i = 0; i < targets->count; i++) {
        weft_build_in(b, edges[i]);
        take_edge(c, step, targets->items[i], c->w->mask);
        LLVMBuildBr(b->ir, next_towards(c, step, targets->items[i]));
    }
}

static void write_block(struct control *c, const struct weft_step *step)
{
    struct weft_widener *w = c->w;
    WEFT_EACH_INSTRUCTION (instruction, step->block->ref) {
        if (LLVMIsATerminatorInst(instruction)) {
            leave_block(c, step, instruction);
        } else if (LLVMIsAPHINode(instruction)) {
            WEFT_EACH_COPY(w, instruction)
            {
                struct weft_value *forms = weft_value_of(w, instruction);
                *(is_scalar(c, instruction) ? &forms->scalar : &forms->wide) =
                    weft_read(c->b, phi_variable(c, instruction));
            }
        } else {
            weft_widen_instruction(w, instruction);
        }
    }
}

/* Forgetting the last iteration's values here keeps them from being carried round the loop. */
static void begin_iteration(struct control *c, const struct weft_level *level)
{
    for (size_t i = 1; c->w->along->diverges && i < level->count; i++) {
        const struct weft_block *block = level->steps[i].block;
        if (level->steps[i].inner)
            continue;
        if (c->arrived[block->index])
            assign(c, c->arrived[block->index], LLVMConstNull(mask_type(c)));
        WEFT_EACH_PHI (phi, block->ref) {
            LLVMValueRef variable = phi_variable(c, phi);
            assign(c, variable, LLVMGetPoison(LLVMGetAllocatedType(variable)));
        }
    }
}

static LLVMValueRef find_lanes(struct control *c, const struct weft_step *step,
                               LLVMValueRef entering)
{
    if (!step->inner && c->arrived[step->block->index])
        return weft_read(c->b, c->arrived[step->block->index]);
    if (step->position == 0)
        return entering;
    return code_at(c, step->level, step->same_lanes ? step->same_lanes->position : 0)->mask;
}

static void write_loop(struct control *c, const struct weft_level *level, LLVMValueRef entering);

static void drop_mask_or_leave_copy(struct control *c, struct step_code *header)
{
    LLVMBasicBlockRef full = weft_new_block(c->b, "full");
    LLVMBuildCondBr(c->b->ir, weft_all(c->b, header->mask), full, c->masked_start);
    weft_build_in(c->b, full);
    c->w->mask = header->mask = NULL;
}

static void write_level(struct control *c, const struct weft_level *level, LLVMValueRef entering)
{
    const struct weft_builder *b = c->b;
    struct step_code *code = c->steps[level->loop->index] =
        WEFT_NEW(struct step_code, level->count + 1);
    for (size_t i = 0; i < level->count + level->divergent; i++)
        code[i].start = weft_new_block(b, i == level->count ? "left" : "");
    LLVMBuildBr(b->ir, code[0].start);

    for (size_t i = 0; i < level->count; i++) {
        const struct weft_step *step = &level->steps[i];
        weft_build_in(b, code[i].start);
        if (i == 0)
            begin_iteration(c, level);
        c->w->mask = code[i].mask = find_lanes(c, step, entering);
        if (i == 0 && level == c->full)
            drop_mask_or_leave_copy(c, code);
        if (step->may_be_empty) {
            LLVMBasicBlockRef run = weft_new_block(b, "");
            LLVMValueRef none =
                weft_compare_constant(b, LLVMIntEQ, weft_mask_bits(b, code[i].mask), 0);
            LLVMValueRef skip = LLVMBuildCondBr(b->ir, none, earliest(c, step, SIZE_MAX), run);
            if (step->block->rare)
                weft_expect_taken(b, skip);
            weft_build_in(b, run);
        }
        if (weft_map_get(&c->w->along->abandoned, step->block))
            LLVMBuildBr(b->ir, c->w->bail_out);
        else if (step->inner)
            write_loop(c, step->inner, code[i].mask);
        else
            write_block(c, step);
    }
    if (!level->divergent)
        return;
    weft_build_in(b, code[level->count].start);
    if (level->outer)
        LLVMBuildBr(b->ir, next_after_split(c, level->outer, &level->loop->exits));
}

/* A loop that lanes leave one by one may get a second copy, which runs until the first has left.
 * The copies share their variables. */
static void write_loop(struct control *c, const struct weft_level *level, LLVMValueRef entering)
{
    if (weft_plan_unmasked_copy(c->w->along, level)) {
        c->full = level;
        c->masked_start = weft_new_block(c->b, "masked");
        write_level(c, level, entering);
        c->full = NULL;
        weft_build_in(c->b, c->masked_start);
    }
    write_level(c, level, entering);
}

LLVMValueRef weft_widen(struct weft_widener *w, LLVMValueRef mask)
{
    const struct weft_flow *flow = w->along->request.subject.flow;
    struct control c = {
        .w = w,
        .b = w->b,
        .schedule = w->along->schedule,
        .steps = WEFT_NEW(struct step_code *, flow->loops.count),
        .arrived = WEFT_NEW(LLVMValueRef, flow->block_count),
    };
    for (size_t i = 0; i < flow->block_count; i++)
        if (collects_lanes(&c, flow->blocks[i]))
            c.arrived[i] = weft_new_variable(w->b, mask_type(&c));
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(flow->function));
    if (LLVMTypeIsSized(result))
        c.result = weft_new_variable(w->b, weft_wide_type(result, w->width));
    write_level(&c, &c.schedule->levels[0], mask);
    return c.result ? weft_read(w->b, c.result) : NULL;
}
