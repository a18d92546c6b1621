#include "compiler/analysis/speculation.h"

#include "compiler/analysis/effects.h"
#include "compiler/bridge/utilities.h"

enum { LONGEST_TESTED_STRIDE = 1 << 12 };

/* Marks a block's instructions up to its first effect. Returns whether it has none. */
static bool add_early(struct weft_shapes *shapes, struct weft_block *block)
{
    if (block->rare) {
        weft_map_mark(&shapes->abandoned, block);
        return true;
    }
    WEFT_EACH_INSTRUCTION (instruction, block->ref) {
        if (weft_has_effect(instruction))
            return false;
        weft_map_mark(&shapes->early, instruction);
    }
    return true;
}

/* An effect anywhere in a loop comes before all of its next iteration. */
static bool add_early_loop(struct weft_shapes *shapes, const struct weft_loop *loop)
{
    for (size_t i = 0; i < loop->blocks.count; i++) {
        const struct weft_block *block = loop->blocks.items[i];
        if (!block->rare && weft_block_has_effect(block))
            return false;
    }
    for (size_t i = 0; i < loop->blocks.count; i++)
        add_early(shapes, loop->blocks.items[i]);
    return true;
}

static void find_early(struct weft_shapes *shapes)
{
    const struct weft_level *top = &shapes->schedule->levels[0];
    for (size_t i = 0; i < top->count; i++) {
        const struct weft_step *step = &top->steps[i];
        if (!(step->inner ? add_early_loop(shapes, step->inner->loop)
                          : add_early(shapes, step->block)))
            return;
    }
}

static bool is_movable(const struct weft_shapes *shapes, LLVMValueRef value)
{
    if (LLVMIsAPHINode(value) || !weft_is_integer(LLVMTypeOf(value)) || weft_llvm_may_read(value) ||
        !weft_llvm_is_speculatable(value))
        return false;
    for (unsigned i = 0; i < weft_operand_count(value); i++)
        if (LLVMIsAInstruction(LLVMGetOperand(value, i)) &&
            !weft_map_get(&shapes->movable, LLVMGetOperand(value, i)))
            return false;
    return true;
}

void weft_find_speculable(struct weft_shapes *shapes)
{
    const struct weft_flow *flow = shapes->request.subject.flow;
    find_early(shapes);
    for (size_t i = 1; i < flow->block_count; i++)
        if (weft_map_get(&shapes->abandoned, flow->blocks[i]->dominator))
            weft_map_mark(&shapes->abandoned, flow->blocks[i]);
    for (size_t i = 0; i < flow->block_count; i++)
        WEFT_EACH_INSTRUCTION (value, flow->blocks[i]->ref)
            if ((i == 0 && weft_map_get(&shapes->early, value)) ||
                (!weft_map_get(&shapes->abandoned, flow->blocks[i]) && is_movable(shapes, value)))
                weft_map_mark(&shapes->movable, value);
}

/* Lanes leave such a loop one by one, so the test would fail after all the work. */
static bool ends_loop(const struct weft_flow *flow, LLVMValueRef condition, unsigned depth)
{
    const struct weft_loop *loop = weft_block_of(flow, condition)->loop;
    WEFT_EACH_USE (use, condition) {
        LLVMValueRef user = LLVMGetUser(use);
        const struct weft_block *block = weft_block_of(flow, user);
        if (!LLVMIsABranchInst(user)) {
            if (LLVMTypeOf(user) == LLVMTypeOf(condition) &&
                (!depth || ends_loop(flow, user, depth - 1)))
                return true;
            continue;
        }
        for (size_t i = 0; i < block->successors.count; i++)
            if (!weft_loop_holds(loop, block->successors.items[i]))
                return true;
    }
    return false;
}

int weft_usual_outcome(const struct weft_flow *flow, LLVMValueRef condition)
{
    if (LLVMIsAPHINode(condition) ||
        LLVMTypeOf(condition) != LLVMInt1TypeInContext(LLVMGetValueContext(condition)))
        return -1;
    WEFT_EACH_USE (use, condition) {
        int rare = weft_llvm_rare_successor(LLVMGetUser(use));
        if (rare >= 0 && weft_flow_block(flow, LLVMGetSuccessor(LLVMGetUser(use), rare))->rare)
            return rare;
    }
    return -1;
}

static bool is_testable(struct weft_shape shape)
{
    return shape.kind == WEFT_UNIFORM ||
           (weft_is_affine(shape) && shape.stride >= -LONGEST_TESTED_STRIDE &&
            shape.stride <= LONGEST_TESTED_STRIDE);
}

static bool speculates_on_comparison(const struct weft_shapes *s, LLVMValueRef test, bool testable)
{
    const struct weft_shapes *lanes = s->request.along;
    if (lanes && !weft_is_uniform(lanes, test))
        return false;
    if (weft_is_tagged(test, WEFT_COHERENT))
        return true;
    if (!testable && !(lanes && weft_shape_of(lanes, test).speculated))
        return false;
    return !weft_block_of(s->request.subject.flow, test)->loop->depth ||
           !ends_loop(s->request.subject.flow, test, 4);
}

static bool only_compared(LLVMValueRef value)
{
    WEFT_EACH_USE (use, value)
        if (!LLVMIsAICmpInst(LLVMGetUser(use)))
            return false;
    return true;
}

/* For `a` that counts up over `span` in a tile, and a uniform `other`. */
static enum weft_shape_kind usual_shape(LLVMValueRef value, LLVMValueRef other, int64_t span)
{
    int64_t constant = 0, low_bits = (INT64_C(1) << (64 - __builtin_clzll(span))) - 1;
    bool known = weft_constant_integer(other, &constant);
    /* A run of `constant` values must hold several tiles, unless they fit it exactly. */
    bool long_runs = !known || constant >= 8 * span || (constant > 0 && !(constant & low_bits));
    switch (weft_opcode(value)) {
    case LLVMUDiv:
    case LLVMSDiv: return long_runs ? WEFT_UNIFORM : WEFT_VARYING;
    case LLVMURem:
    case LLVMSRem: return long_runs ? WEFT_MODULAR : WEFT_VARYING;
    case LLVMLShr:
    case LLVMAShr:
        return known && constant < 62 && INT64_C(1) << constant > span ? WEFT_UNIFORM
                                                                       : WEFT_VARYING;
    case LLVMAnd:
        if (known)
            return (constant & low_bits) == low_bits ? WEFT_MODULAR
                   : constant & low_bits             ? WEFT_VARYING
                                                     : WEFT_UNIFORM;
        return only_compared(value) || weft_opcode(other) == LLVMSub ? WEFT_UNIFORM : WEFT_MODULAR;
    case LLVMOr:
    case LLVMXor: return constant & low_bits ? WEFT_VARYING : WEFT_MODULAR;
    default: return WEFT_VARYING;
    }
}

/* Among the operations that a tile speculates on. */
static bool is_commutative(LLVMValueRef value)
{
    LLVMOpcode opcode = weft_opcode(value);
    return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || weft_is_min_or_max(value);
}

void weft_speculate_shape(const struct weft_shapes *s, LLVMValueRef value, struct weft_shape *shape)
{
    if (weft_usual_outcome(s->request.subject.flow, value) >= 0) {
        if (!s->request.along || weft_is_uniform(s->request.along, value))
            *shape = (struct weft_shape){.kind = WEFT_UNIFORM, .speculated = true};
        return;
    }
    bool compares = LLVMIsAICmpInst(value), limits = weft_is_min_or_max(value);
    if (!compares && !limits && !LLVMIsABinaryOperator(value))
        return;
    LLVMValueRef left = LLVMGetOperand(value, 0), right = LLVMGetOperand(value, 1);
    LLVMTypeRef type = LLVMTypeOf(left);
    if (!weft_is_integer(type) || LLVMGetIntTypeWidth(type) < 32 || LLVMGetIntTypeWidth(type) > 64)
        return;
    struct weft_shape a = weft_shape_of(s, left), b = weft_shape_of(s, right);
    bool testable = is_testable(a) && is_testable(b);
    if (compares) {
        if (speculates_on_comparison(s, value, testable))
            *shape = (struct weft_shape){.kind = WEFT_UNIFORM, .speculated = true};
        return;
    }
    if (s->request.along || !testable)
        return;
    if (a.kind == WEFT_UNIFORM && is_commutative(value)) {
        struct weft_shape swapped = a;
        a = b;
        b = swapped;
        right = left;
    }
    if (b.kind != WEFT_UNIFORM || a.stride <= 0)
        return;
    enum weft_shape_kind kind =
        limits ? WEFT_EXACT : usual_shape(value, right, a.stride * (s->request.extent - 1));
    if (kind == WEFT_MODULAR && LLVMGetIntTypeWidth(type) == 64)
        kind = WEFT_EXACT;
    if (kind != WEFT_VARYING)
        *shape = (struct weft_shape){kind, true, kind == WEFT_UNIFORM ? 0 : a.stride};
}
