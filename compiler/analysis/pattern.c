#include "compiler/analysis/pattern.h"

#include "compiler/bridge/utilities.h"
#include "compiler/target/tuning.h"

static const struct weft_pattern none;

static const struct weft_pattern *find(const struct weft_shapes *s, LLVMValueRef value,
                                       unsigned depth);

static struct weft_pattern *new_pattern(const struct weft_shapes *s, uint32_t possible)
{
    struct weft_pattern *p = weft_job_memory(sizeof *p + s->request.lanes * sizeof *p->offsets);
    p->possible = possible;
    return p;
}

static uint32_t from_lowest_bit(uint32_t bits)
{
    return -(bits & -bits);
}

static uint32_t up_to(uint64_t greatest)
{
    return greatest > UINT32_MAX ? UINT32_MAX
           : greatest            ? UINT32_MAX >> __builtin_clz((uint32_t)greatest)
                                 : 0;
}

static uint32_t possible_sum(uint32_t a, uint32_t b)
{
    return a & b ? from_lowest_bit(a | b) & up_to((uint64_t)a + b) : a | b;
}

static uint32_t possible_product(uint32_t a, uint32_t factor)
{
    uint32_t product = 0;
    for (; factor; factor &= factor - 1)
        product = possible_sum(product, a << __builtin_ctz(factor));
    return product;
}

static LLVMModuleRef module_of(const struct weft_shapes *s)
{
    return LLVMGetGlobalParent(s->request.subject.flow->function);
}

static unsigned bits_of(LLVMValueRef value)
{
    return weft_is_pointer(LLVMTypeOf(value)) ? 64 : LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

/* Its two terms have no bit in common, so bitwise operations act on each alone. */
static bool is_disjoint(const struct weft_shapes *s, const struct weft_pattern *p)
{
    for (unsigned lane = 0; lane < s->request.lanes; lane++)
        if (p->offsets[lane] & p->possible)
            return false;
    return true;
}

static struct weft_pattern *of_stride(const struct weft_shapes *s, uint32_t possible,
                                      int64_t stride)
{
    struct weft_pattern *p = new_pattern(s, possible);
    for (unsigned lane = 0; lane < s->request.lanes; lane++)
        p->offsets[lane] = (uint32_t)((uint64_t)stride * lane);
    return p;
}

static const struct weft_pattern *of_uniform(const struct weft_shapes *s, LLVMValueRef value)
{
    int64_t constant;
    if (!weft_constant_integer(value, &constant))
        return new_pattern(s, weft_is_pointer(LLVMTypeOf(value))
                                  ? UINT32_MAX
                                  : (uint32_t)weft_llvm_greatest_value(module_of(s), value));
    struct weft_pattern *p = new_pattern(s, 0);
    for (unsigned lane = 0; lane < s->request.lanes; lane++)
        p->offsets[lane] = (uint32_t)constant;
    return p;
}

/* Along xy, a tile holds whole rows if they are short, and else part of one. */
static const struct weft_pattern *of_divided_id(const struct weft_shapes *s, unsigned input)
{
    const struct weft_iteration_space *space = s->request.subject.space;
    unsigned lanes = s->request.lanes, width = space->local[0];
    if (!width || width & (width - 1) || space->local[2] != 1)
        return NULL;
    bool is_x = input % 3 == 0;
    uint32_t rows = lanes > width ? lanes / width : 1;
    uint32_t possible = is_x ? (width - 1) & -lanes : up_to(space->local[1] - 1) & -rows;
    struct weft_pattern *p = new_pattern(s, input < WEFT_IN_LOCAL_ID ? UINT32_MAX : possible);
    for (unsigned lane = 0; lane < lanes; lane++)
        p->offsets[lane] = is_x ? lane % width : lane / width;
    return p;
}

static const struct weft_pattern *of_input(const struct weft_shapes *s, LLVMValueRef parameter)
{
    const struct weft_iteration_space *space = s->request.subject.space;
    unsigned input = weft_parameter_index(parameter), lanes = s->request.lanes;
    if (!space || space->axis == WEFT_ALONG_GROUPS)
        return NULL;
    if (input == WEFT_IN_SUB_GROUP_LANE || input == WEFT_IN_TILE_LANE)
        return of_stride(s, 0, 1);
    if (input >= WEFT_IN_GROUP_ID)
        return NULL;
    if (space->axis == WEFT_ALONG_XY)
        return of_divided_id(s, input);
    uint32_t size = space->group[0];
    if (input >= WEFT_IN_LOCAL_ID)
        return of_stride(s, (size ? up_to(size - 1) : UINT32_MAX) & -lanes, 1);
    return size && space->has_no_offset ? of_stride(s, from_lowest_bit(size | lanes), 1) : NULL;
}

LLVMOpcode weft_pattern_opcode(LLVMValueRef instruction)
{
    LLVMOpcode opcode = weft_opcode(instruction);
    return opcode == LLVMOr && weft_llvm_is_disjoint(instruction) ? LLVMAdd : opcode;
}

static uint32_t apply(LLVMOpcode opcode, uint32_t a, uint32_t b)
{
    switch (opcode) {
    case LLVMAdd: return a + b;
    case LLVMSub: return a - b;
    case LLVMMul: return a * b;
    case LLVMShl: return a << b;
    case LLVMAnd: return a & b;
    case LLVMOr: return a | b;
    case LLVMXor: return a ^ b;
    case LLVMUDiv: return a / b;
    case LLVMURem: return a % b;
    default: return a >> b;
    }
}

static const struct weft_pattern *combine(const struct weft_shapes *s, LLVMOpcode opcode,
                                          const struct weft_pattern *a,
                                          const struct weft_pattern *b, uint32_t possible)
{
    struct weft_pattern *p = new_pattern(s, possible);
    for (unsigned lane = 0; lane < s->request.lanes; lane++)
        p->offsets[lane] = apply(opcode, a->offsets[lane], b->offsets[lane]);
    return p;
}

static uint32_t offset_bits(const struct weft_shapes *s, const struct weft_pattern *p)
{
    uint32_t bits = 0;
    for (unsigned lane = 0; lane < s->request.lanes; lane++)
        bits |= p->offsets[lane];
    return bits;
}

static const struct weft_pattern *of_logic(const struct weft_shapes *s, LLVMOpcode opcode,
                                           const struct weft_pattern *a,
                                           const struct weft_pattern *b)
{
    if (!is_disjoint(s, a) || !is_disjoint(s, b))
        return NULL;
    /* Where one's uniform term meets the other's offsets, those must be the same in all lanes. */
    uint32_t uniform = a->possible | b->possible;
    for (unsigned lane = 0; lane < s->request.lanes; lane++)
        if (((a->offsets[lane] ^ a->offsets[0]) | (b->offsets[lane] ^ b->offsets[0])) & uniform)
            return NULL;
    if (opcode == LLVMAnd)
        uniform &= (a->possible | offset_bits(s, a)) & (b->possible | offset_bits(s, b));
    struct weft_pattern *p = new_pattern(s, uniform);
    for (unsigned lane = 0; lane < s->request.lanes; lane++)
        p->offsets[lane] = apply(opcode, a->offsets[lane], b->offsets[lane]) & ~uniform;
    return p;
}

/* Whether all of the value's bits are in the pattern, and it is not negative. */
static bool is_whole(const struct weft_shapes *s, LLVMValueRef value, const struct weft_pattern *p)
{
    unsigned bits = bits_of(value);
    return is_disjoint(s, p) &&
           !((p->possible | offset_bits(s, p)) >> (bits < 32 ? bits - 1 : 31)) &&
           (bits <= 32 || weft_llvm_greatest_value(module_of(s), value) <= UINT32_MAX);
}

static const struct weft_pattern *of_arithmetic(const struct weft_shapes *s, LLVMValueRef value,
                                                unsigned depth)
{
    const struct weft_pattern *a = find(s, LLVMGetOperand(value, 0), depth),
                              *b = a ? find(s, LLVMGetOperand(value, 1), depth) : NULL;
    if (!b)
        return NULL;
    LLVMOpcode opcode = weft_pattern_opcode(value);
    int64_t constant = 0;
    bool by_constant = weft_constant_integer(LLVMGetOperand(value, 1), &constant);
    bool shifts = by_constant && constant >= 0 && constant < 32;
    bool divides = by_constant && constant > 0 && constant <= INT32_MAX && !a->possible;
    switch (opcode) {
    case LLVMAdd: return combine(s, opcode, a, b, possible_sum(a->possible, b->possible));
    case LLVMSub:
        return combine(s, opcode, a, b,
                       b->possible ? from_lowest_bit(a->possible | b->possible) : a->possible);
    case LLVMMul:
        return by_constant ? combine(s, opcode, a, b, possible_product(a->possible, constant))
                           : NULL;
    case LLVMShl: return shifts ? combine(s, opcode, a, b, a->possible << constant) : NULL;
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: return of_logic(s, opcode, a, b);
    case LLVMLShr:
        if (shifts && bits_of(value) == 32 && is_disjoint(s, a))
            return combine(s, opcode, a, b, a->possible >> constant);
        __attribute__((fallthrough));
    case LLVMAShr:
        return shifts && is_whole(s, LLVMGetOperand(value, 0), a)
                   ? combine(s, opcode, a, b, a->possible >> constant)
                   : NULL;
    case LLVMUDiv:
    case LLVMURem:
        return divides && is_whole(s, LLVMGetOperand(value, 0), a) ? combine(s, opcode, a, b, 0)
                                                                   : NULL;
    default: return NULL;
    }
}

static const struct weft_pattern *of_cast(const struct weft_shapes *s, LLVMValueRef cast,
                                          unsigned depth)
{
    LLVMValueRef from = LLVMGetOperand(cast, 0);
    LLVMOpcode opcode = weft_opcode(cast);
    if (opcode != LLVMTrunc && opcode != LLVMSExt && opcode != LLVMZExt &&
        opcode != LLVMAddrSpaceCast && opcode != LLVMFreeze)
        return NULL;
    const struct weft_pattern *p = find(s, from, depth);
    return p && (opcode == LLVMTrunc || bits_of(from) >= 32 || is_whole(s, from, p)) ? p : NULL;
}

static const struct weft_pattern *of_gep(const struct weft_shapes *s, LLVMValueRef gep,
                                         unsigned depth)
{
    struct weft_llvm_offset added;
    const struct weft_pattern *sum = find(s, LLVMGetOperand(gep, 0), depth);
    if (!sum || !weft_llvm_gep_offset(gep, &added))
        return NULL;
    for (unsigned i = 0; i < added.count; i++) {
        const struct weft_pattern *index = find(s, added.indices[i], depth);
        if (!index || bits_of(added.indices[i]) < 32)
            return NULL;
        struct weft_pattern *next = new_pattern(s, UINT32_MAX);
        for (unsigned lane = 0; lane < s->request.lanes; lane++)
            next->offsets[lane] =
                sum->offsets[lane] + index->offsets[lane] * (uint32_t)added.scales[i];
        sum = next;
    }
    return sum;
}

/* A loop's counter that starts with a pattern and takes uniform steps. */
static const struct weft_pattern *of_counter(const struct weft_shapes *s, LLVMValueRef phi,
                                             unsigned depth)
{
    const struct weft_block *block = weft_block_of(s->request.subject.flow, phi);
    if (block != block->loop->header || !block->dominator ||
        !weft_is_convergent(s->schedule, block->dominator))
        return NULL;
    LLVMValueRef next = weft_phi_value_from(phi, weft_loop_latch(block->loop)->ref);
    bool steps = (weft_opcode(next) == LLVMAdd || LLVMIsAGetElementPtrInst(next)) &&
                 weft_operand_count(next) == 2 &&
                 (LLVMGetOperand(next, 0) == phi || LLVMGetOperand(next, 1) == phi);
    LLVMValueRef step = steps ? LLVMGetOperand(next, LLVMGetOperand(next, 0) == phi) : NULL;
    const struct weft_pattern *first =
        step && weft_is_uniform(s, step)
            ? find(s, weft_phi_value_from(phi, block->dominator->ref), depth)
            : NULL;
    if (!first)
        return NULL;
    uint32_t stepped = (uint32_t)weft_llvm_greatest_value(module_of(s), step);
    return combine(s, LLVMAdd, first, new_pattern(s, 0),
                   from_lowest_bit(first->possible | stepped));
}

static const struct weft_pattern *derive(const struct weft_shapes *s, LLVMValueRef value,
                                         unsigned depth)
{
    if (LLVMIsAArgument(value))
        return of_input(s, value);
    if (LLVMIsAPHINode(value))
        return of_counter(s, value, depth);
    if (LLVMIsAGetElementPtrInst(value))
        return of_gep(s, value, depth);
    if (LLVMIsABinaryOperator(value))
        return of_arithmetic(s, value, depth);
    return LLVMIsACastInst(value) || LLVMIsAFreezeInst(value) ? of_cast(s, value, depth) : NULL;
}

static const struct weft_pattern *find(const struct weft_shapes *s, LLVMValueRef value,
                                       unsigned depth)
{
    const struct weft_pattern *p = weft_map_get(s->patterns, value);
    if (p)
        return p == &none ? NULL : p;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!depth || (!weft_is_pointer(type) && !weft_is_integer(type)) || bits_of(value) < 8 ||
        bits_of(value) > 64)
        return NULL;
    struct weft_shape shape = weft_shape_of(s, value);
    p = shape.kind == WEFT_UNIFORM ? of_uniform(s, value) : derive(s, value, depth - 1);
    if (!p && weft_is_affine(shape))
        p = of_stride(s, UINT32_MAX, shape.stride);
    weft_map_put(s->patterns, value, (void *)(p ? p : &none));
    return p;
}

const struct weft_pattern *weft_pattern_of(const struct weft_shapes *along, LLVMValueRef value)
{
    return find(along, value, WEFT_DEEPEST_SEARCH);
}
