/* Starts from the best shapes and weakens them until nothing changes. A branch on a value that is
 * not uniform changes the schedule, and the phis at its joins then vary. */
#include "compiler/analysis/shape.h"

#include "compiler/analysis/speculation.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/anchor.h"
#include "compiler/ir/origin.h"

/* These keep 64 lanes, and a whole group, within the margin of WEFT_SMALL_LIMIT. */
enum { LONGEST_STRIDE = 1 << 17, LONGEST_STRIDE_IN_GROUP = 1 << 11 };

static const struct weft_shape uniform = {.kind = WEFT_UNIFORM}, varying = {.kind = WEFT_VARYING};

struct weft_shape weft_shape_of(const struct weft_shapes *shapes, LLVMValueRef value)
{
    const struct weft_shape *shape = weft_map_get(&shapes->shapes, value);
    if (shape)
        return *shape;
    return LLVMIsAInstruction(value) ? (struct weft_shape){.kind = WEFT_UNSEEN} : uniform;
}

bool weft_is_uniform(const struct weft_shapes *shapes, LLVMValueRef value)
{
    return weft_shape_of(shapes, value).kind <= WEFT_UNIFORM;
}

bool weft_gep_is_small(const struct weft_shapes *shapes, LLVMValueRef gep)
{
    return shapes->request.subject.will_be_anchored ? weft_origin_of(gep).small
                                                    : weft_is_anchored(gep);
}

bool weft_has_small_offsets(const struct weft_shapes *shapes, LLVMValueRef address)
{
    if (shapes->request.subject.will_be_anchored)
        return weft_origin_of(address).small;
    int64_t bytes;
    LLVMValueRef gep = weft_strip_short_offsets(address, &bytes);
    return LLVMIsAGetElementPtrInst(gep) && weft_is_anchored(gep) &&
           weft_shape_of(shapes, LLVMGetOperand(gep, 0)).kind <= WEFT_EXACT;
}

static enum weft_shape_kind weaker(enum weft_shape_kind a, enum weft_shape_kind b)
{
    return a > b ? a : b;
}

static struct weft_shape meet(struct weft_shape a, struct weft_shape b)
{
    if (a.kind == WEFT_UNSEEN || b.kind == WEFT_UNSEEN)
        return a.kind == WEFT_UNSEEN ? b : a;
    if (a.stride != b.stride || a.kind == WEFT_VARYING || b.kind == WEFT_VARYING)
        return varying;
    return (struct weft_shape){weaker(a.kind, b.kind), a.speculated || b.speculated, a.stride};
}

static unsigned bits_of(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return weft_is_integer(type) ? LLVMGetIntTypeWidth(type) : weft_is_pointer(type) ? 64 : 0;
}

/* The shape of `value`, with the stride as its type holds it. */
static struct weft_shape strided(LLVMValueRef value, enum weft_shape_kind kind, uint64_t stride)
{
    unsigned bits = bits_of(value);
    if (kind == WEFT_VARYING || bits < 8 || bits > 64)
        return varying;
    int64_t held = (int64_t)(stride << (64 - bits)) >> (64 - bits);
    bool is_long = held > LONGEST_STRIDE || held < -LONGEST_STRIDE;
    if (held == 0)
        return kind <= WEFT_MODULAR ? uniform : varying;
    if (is_long && weft_is_pointer(LLVMTypeOf(value)))
        return varying;
    if (kind <= WEFT_MODULAR)
        kind = bits == 64 ? WEFT_EXACT : is_long || held != (int64_t)stride ? WEFT_MODULAR : kind;
    return (struct weft_shape){.kind = kind, .stride = held};
}

static struct weft_shape likely(struct weft_shape shape)
{
    if (shape.kind == WEFT_UNIFORM || shape.kind == WEFT_VARYING)
        return varying;
    return (struct weft_shape){.kind = WEFT_LIKELY, .stride = shape.stride};
}

static struct weft_shape operand(const struct weft_shapes *s, LLVMValueRef instruction, unsigned i)
{
    return weft_shape_of(s, LLVMGetOperand(instruction, i));
}

static struct weft_shape of_shift_right(LLVMValueRef shift, struct weft_shape a)
{
    /* LLVM writes a sign extension in place as a shift each way. */
    int64_t by;
    if (!weft_constant_integer(LLVMGetOperand(shift, 1), &by) || by < 0 || by > 32 ||
        a.stride % (INT64_C(1) << by))
        return varying;
    return strided(shift,
                   bits_of(shift) == 64 && a.kind == WEFT_EXACT ? WEFT_CONGRUENT
                                                                : weaker(a.kind, WEFT_LIKELY),
                   a.stride / (INT64_C(1) << by));
}

static struct weft_shape of_arithmetic(const struct weft_shapes *s, LLVMValueRef value)
{
    struct weft_shape a = operand(s, value, 0), b = operand(s, value, 1);
    enum weft_shape_kind kind = weaker(a.kind, b.kind), wrapping = weaker(kind, WEFT_MODULAR);
    LLVMOpcode opcode = weft_opcode(value);
    uint64_t left = a.stride, right = b.stride;
    int64_t constant = 0;
    bool by_constant = weft_constant_integer(LLVMGetOperand(value, 1), &constant);
    switch (opcode) {
    case LLVMAdd: return strided(value, LLVMGetNSW(value) ? kind : wrapping, left + right);
    case LLVMSub: return strided(value, LLVMGetNSW(value) ? kind : wrapping, left - right);
    case LLVMMul:
        return by_constant ? strided(value, LLVMGetNSW(value) ? kind : wrapping, left * constant)
                           : varying;
    case LLVMShl:
        return by_constant && constant >= 0 && constant < 64
                   ? strided(value, LLVMGetNSW(value) ? kind : wrapping, left << constant)
                   : varying;
    case LLVMLShr:
    case LLVMAShr: return of_shift_right(value, a);
    case LLVMOr:
        if (kind != WEFT_VARYING && weft_llvm_is_disjoint(value))
            return strided(value, kind, left + right);
        break;
    case LLVMXor:
        if (by_constant && constant == -1)
            return strided(value, kind, -left);
        break;
    case LLVMAnd:
        if (by_constant && constant == UINT32_MAX && bits_of(value) == 64)
            return strided(value, weaker(kind, WEFT_CONGRUENT), left);
        /* Copies of a tile lie whole tiles apart, so their low bits are the same. */
        if (s->request.along && by_constant && kind <= WEFT_MODULAR &&
            (uint64_t)constant < (left & -left))
            return uniform;
        break;
    case LLVMURem:
    case LLVMSRem:
        return b.kind == WEFT_UNIFORM && (!by_constant || constant >= 16) ? likely(a) : varying;
    default: return varying;
    }
    /* Bitwise operations keep the stride where they leave the low bits alone. */
    if (by_constant && (constant & 15) != (opcode == LLVMAnd ? 15 : 0))
        return varying;
    return b.kind == WEFT_UNIFORM ? likely(a) : a.kind == WEFT_UNIFORM ? likely(b) : varying;
}

static struct weft_shape of_cast(const struct weft_shapes *s, LLVMValueRef cast)
{
    struct weft_shape a = operand(s, cast, 0);
    unsigned from = bits_of(LLVMGetOperand(cast, 0)), to = bits_of(cast);
    LLVMOpcode opcode = weft_opcode(cast);
    switch (opcode) {
    case LLVMTrunc:
        if (a.kind == WEFT_CONGRUENT)
            return strided(cast, to <= 32 ? WEFT_MODULAR : WEFT_LIKELY, a.stride);
        return strided(
            cast, weft_llvm_is_signed_exact_trunc(cast) ? a.kind : weaker(a.kind, WEFT_MODULAR),
            a.stride);
    case LLVMSExt:
    case LLVMZExt:
        if (a.kind == WEFT_EXACT &&
            (opcode == LLVMSExt || LLVMGetNNeg(cast) || weft_llvm_is_non_negative(cast, 0)))
            return strided(cast, WEFT_EXACT, a.stride);
        return strided(cast, weaker(a.kind, from == 32 && to == 64 ? WEFT_CONGRUENT : WEFT_LIKELY),
                       a.stride);
    case LLVMPtrToInt:
        /* Only the addresses of accesses will be anchored. */
        if (s->request.subject.will_be_anchored)
            return likely(a);
        __attribute__((fallthrough));
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast:
        return from == to && a.kind == WEFT_EXACT ? strided(cast, a.kind, a.stride) : likely(a);
    default: return varying;
    }
}

static struct weft_shape of_gep(const struct weft_shapes *s, LLVMValueRef gep)
{
    struct weft_llvm_offset offset;
    if (!weft_llvm_gep_offset(gep, &offset))
        return varying;
    struct weft_shape sum = operand(s, gep, 0);
    for (unsigned i = 0; i < offset.count; i++) {
        struct weft_shape index = weft_shape_of(s, offset.indices[i]);
        if (index.kind == WEFT_MODULAR || index.kind == WEFT_CONGRUENT) {
            int64_t longest = s->request.lanes ? LONGEST_STRIDE : LONGEST_STRIDE_IN_GROUP;
            bool fits = bits_of(offset.indices[i]) >= 32 && index.stride >= -longest &&
                        index.stride <= longest && weft_gep_is_small(s, gep);
            index.kind = fits ? WEFT_EXACT : WEFT_LIKELY;
        }
        sum.kind = weaker(sum.kind, index.kind);
        sum.stride = (int64_t)((uint64_t)sum.stride + (uint64_t)index.stride * offset.scales[i]);
    }
    return strided(gep, sum.kind, sum.stride);
}

/* Whether another option runs the other way. An index is reflected only at a border. */
static bool is_reflection(const struct weft_shapes *s, LLVMValueRef choice,
                          struct weft_shape option)
{
    for (unsigned i = 0; option.stride < 0 && i < weft_operand_count(choice); i++)
        if (operand(s, choice, i).stride == -option.stride)
            return true;
    return false;
}

/* A choice among values: by one edge or condition for all lanes, or lane by lane. */
static struct weft_shape of_choice(const struct weft_shapes *s, LLVMValueRef choice, unsigned first,
                                   bool by_lane)
{
    struct weft_shape shape = {.kind = WEFT_UNSEEN}, moving = shape;
    for (unsigned i = first; i < weft_operand_count(choice); i++) {
        if (LLVMIsAPHINode(choice) && LLVMIsUndef(LLVMGetOperand(choice, i)))
            continue;
        struct weft_shape option = operand(s, choice, i);
        option.speculated = false;
        shape = meet(shape, option);
        if (option.kind != WEFT_UNIFORM)
            moving =
                meet(moving, is_reflection(s, choice, option) ? (struct weft_shape){0} : option);
    }
    if (shape.kind == WEFT_UNSEEN)
        return by_lane ? varying : uniform;
    /* Clamped and wrapped indices are mostly the strided option. */
    if (by_lane || shape.kind == WEFT_VARYING)
        return moving.kind == WEFT_UNSEEN ? varying : likely(moving);
    return shape.kind == WEFT_CONGRUENT ? likely(shape) : shape;
}

static struct weft_shape of_call(const struct weft_shapes *s, LLVMValueRef call, bool same_operands)
{
    if (s->request.spans_sub_groups && weft_calls(call, "__weft_") &&
        weft_has_attribute(weft_callee(call), "convergent"))
        return varying;
    if (weft_is_hint(call) || weft_calls(call, "weft.") || weft_calls(call, "__weft_ballot"))
        return uniform;
    if (weft_calls(call, "__weft_shuffle"))
        return operand(s, call, 0).kind == WEFT_UNIFORM || operand(s, call, 1).kind == WEFT_UNIFORM
                   ? uniform
                   : varying;
    if (weft_calls(call, "__weft_fill_inactive") || weft_llvm_may_write(call))
        return varying;
    if (same_operands)
        return uniform;
    if (weft_calls(call, "llvm.abs."))
        return likely(operand(s, call, 0));
    return weft_is_min_or_max(call) ? of_choice(s, call, 0, true) : varying;
}

/* Once interleaved, each lane's copy starts one element after the previous lane's. */
static struct weft_shape of_interleaved(LLVMValueRef variable, LLVMModuleRef module)
{
    LLVMTypeRef type = LLVMIsAAllocaInst(variable) ? LLVMGetAllocatedType(variable)
                                                   : LLVMGlobalGetValueType(variable);
    uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(module), weft_innermost_type(type));
    return strided(variable, WEFT_EXACT, size ? size : 1);
}

static struct weft_shape of_instruction(const struct weft_shapes *s, const struct weft_block *block,
                                        LLVMValueRef value)
{
    LLVMOpcode opcode = weft_opcode(value);
    if (s->request.lanes == 1)
        return uniform;
    if (opcode == LLVMPHI)
        return of_choice(s, value, 0, s->schedule->joins[block->index]);
    if (s->request.subject.racy_loads && weft_map_get(s->request.subject.racy_loads, value))
        return varying;
    bool same_operands = true;
    for (unsigned i = 0; i < weft_operand_count(value); i++)
        same_operands &= weft_is_uniform(s, LLVMGetOperand(value, i));
    if (opcode == LLVMCall)
        return of_call(s, value, same_operands);
    if (opcode == LLVMAlloca && s->request.subject.will_be_placed)
        return of_interleaved(value, LLVMGetGlobalParent(weft_function_of(value)));
    if (opcode == LLVMAlloca || (weft_address_of(value) && !weft_is_plain_access(value)))
        return varying;
    if (same_operands)
        return uniform;
    switch (opcode) {
    case LLVMGetElementPtr: return of_gep(s, value);
    case LLVMLoad: return strided(value, WEFT_LIKELY, weft_note(value, WEFT_LIKELY_STRIDE));
    case LLVMSelect: return of_choice(s, value, 1, operand(s, value, 0).kind != WEFT_UNIFORM);
    case LLVMFreeze: return strided(value, operand(s, value, 0).kind, operand(s, value, 0).stride);
    default: break;
    }
    if (!bits_of(value))
        return varying;
    return LLVMIsABinaryOperator(value) ? of_arithmetic(s, value)
           : LLVMIsACastInst(value)     ? of_cast(s, value)
                                        : varying;
}

static bool update(struct weft_shapes *s, const struct weft_block *block, LLVMValueRef value)
{
    struct weft_shape *shape = weft_map_get(&s->shapes, value);
    if (!shape)
        weft_map_put(&s->shapes, value, shape = WEFT_NEW(struct weft_shape, 1));
    if (shape->kind == WEFT_VARYING)
        return false;
    struct weft_shape found = of_instruction(s, block, value), old = *shape;
    if (found.kind > WEFT_MODULAR &&
        (weft_map_get(&s->early, value) || weft_map_get(&s->movable, value)))
        weft_speculate_shape(s, value, &found);
    *shape = meet(old, found);
    shape->speculated &= shape->kind <= WEFT_MODULAR;
    return shape->kind != old.kind;
}

static void set_shape(struct weft_shapes *s, LLVMValueRef value, struct weft_shape shape)
{
    struct weft_shape *kept = WEFT_NEW(struct weft_shape, 1);
    *kept = shape;
    weft_map_put(&s->shapes, value, kept);
}

static void start_from_inputs(struct weft_shapes *s)
{
    const struct weft_subject *subject = &s->request.subject;
    LLVMValueRef function = subject->flow->function;
    unsigned index = 0;
    for (LLVMValueRef p = LLVMGetFirstParam(function); p; p = LLVMGetNextParam(p))
        set_shape(s, p, s->request.parameters[index++]);
    if (!subject->will_be_placed || subject->space->axis != WEFT_ALONG_GROUPS ||
        s->request.parameters[WEFT_IN_POSITION].kind == WEFT_UNIFORM)
        return;
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    WEFT_EACH_GLOBAL (v, module)
        if (weft_is_local_variable(v))
            set_shape(s, v, of_interleaved(v, module));
}

struct weft_shapes *weft_find_shapes(struct weft_shape_request request)
{
    struct weft_shapes *s = WEFT_NEW(struct weft_shapes, 1);
    struct weft_flow *flow = request.subject.flow;
    s->request = request;
    s->patterns = WEFT_NEW(struct weft_map, 1);
    s->planes = WEFT_NEW(struct weft_map, 1);
    s->schedule = weft_schedule_create(flow);
    start_from_inputs(s);
    if (request.extent)
        weft_find_speculable(s);

    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < flow->block_count; i++) {
            const struct weft_block *block = flow->blocks[i];
            WEFT_EACH_INSTRUCTION (instruction, block->ref)
                changed |= update(s, block, instruction);
            bool diverges = block->successors.count > 1 && !weft_map_get(&s->abandoned, block) &&
                            !weft_is_uniform(s, LLVMGetBasicBlockTerminator(block->ref));
            s->schedule->divergent_branch[i] = diverges;
            s->diverges |= diverges;
        }
        changed |= s->diverges && weft_schedule_update(s->schedule);
    }
    return s;
}
