#include "compiler/plan/work.h"

#include "compiler/analysis/calls.h"
#include "compiler/ir/sync.h"
#include "compiler/plan/access.h"
#include "compiler/target/tuning.h"

#include <math.h>

void weft_add_operations(struct weft_work *work, enum weft_unit unit, double count)
{
    bool is_vector = unit >= WEFT_MULTIPLY_UNIT && unit <= WEFT_DIVIDE_UNIT;
    work->size += (float)count;
    work->uses[unit] += (float)count;
    work->uses[WEFT_VECTOR_UNIT] += is_vector ? (float)count : 0;
    work->uses[WEFT_ISSUE] += unit != WEFT_ISSUE ? (float)count : 0;
}

void weft_add_work(struct weft_work *sum, const struct weft_work *work, double times)
{
    for (enum weft_unit unit = 0; unit < WEFT_UNITS; unit++)
        sum->uses[unit] += work->uses[unit] * (float)times;
    sum->stall += work->stall * (float)times;
}

/* The busiest unit decides, but others that are nearly as busy get in its way. */
double weft_throughput_cycles(const struct weft_family *family, const struct weft_work *work)
{
    double sum = 0;
    for (enum weft_unit unit = 0; unit < WEFT_UNITS; unit++) {
        double cycles = work->uses[unit] / family->rates[unit];
        sum += cycles * cycles * cycles * cycles;
    }
    return sqrt(sqrt(sum)) + work->stall;
}

double weft_vector_operations(const struct weft_machine *machine, double bytes)
{
    return ceil(bytes / fmin(machine->vector_bytes, machine->family->datapath_bytes));
}

unsigned weft_bytes_of(const struct weft_machine *machine, LLVMTypeRef type)
{
    return LLVMTypeIsSized(type) ? LLVMStoreSizeOfType(machine->layout, type) : 0;
}

/* An instruction, and how many of the tile's lanes it computes. */
struct subject {
    const struct weft_lanes *tile;
    const struct weft_family *family;
    LLVMValueRef value;
    unsigned lanes;
    bool in_vector_unit;
    double count; /* of operations, if it is a simple one */
};

static double operations_on(const struct weft_lanes *tile, LLVMTypeRef type, unsigned lanes)
{
    unsigned bytes = weft_bytes_of(tile->machine, type);
    if (weft_is_integer(type) && LLVMGetIntTypeWidth(type) == 1 && !tile->machine->mask_registers)
        bytes = sizeof(int32_t);
    return weft_vector_operations(tile->machine, (double)bytes * lanes);
}

static struct weft_work simple(const struct subject *s, enum weft_unit unit, double times,
                               float latency)
{
    struct weft_work work = {.latency = latency};
    weft_add_operations(&work, s->in_vector_unit ? unit : WEFT_ISSUE, s->count * times);
    return work;
}

static bool has_long_elements(const struct subject *s)
{
    return weft_bytes_of(s->tile->machine, weft_element_type(LLVMTypeOf(s->value))) > 4;
}

static struct weft_work of_real_division(const struct subject *s)
{
    return simple(s, WEFT_DIVIDE_UNIT, has_long_elements(s) ? 1.7 : 1, s->family->divide);
}

static struct weft_work of_integer_division(const struct subject *s)
{
    LLVMValueRef divisor = LLVMGetOperand(s->value, 1);
    if (LLVMIsConstant(divisor))
        return simple(s, WEFT_VECTOR_UNIT, has_long_elements(s) && s->in_vector_unit ? 16 : 5, 8);
    struct weft_work work = {.latency = 2 * s->family->divide};
    if (s->lanes > 1 && !has_long_elements(s)) {
        weft_add_operations(&work, WEFT_VECTOR_UNIT, 9 * s->count);
        if (!weft_is_uniform(s->tile->along, divisor))
            weft_add_operations(&work, WEFT_DIVIDE_UNIT, 3.4 * s->count);
        return work;
    }
    double elements = s->lanes * fmax(weft_part_count(LLVMTypeOf(s->value)), 1);
    weft_add_operations(&work, WEFT_DIVIDE_UNIT, 2 * elements);
    weft_add_operations(&work, WEFT_SHUFFLE_UNIT, s->in_vector_unit ? 3 * elements : 0);
    return work;
}

static struct weft_work of_callee(const struct subject *s)
{
    LLVMValueRef callee = weft_callee(s->value);
    double size = LLVMIsDeclaration(callee) ? WEFT_USUAL_CALL : 0;
    WEFT_EACH_BLOCK (block, callee)
        for (LLVMValueRef i = LLVMGetFirstInstruction(block); i && size < WEFT_LARGEST_SMALL_LOOP;
             i = LLVMGetNextInstruction(i))
            size++;
    bool repeats = weft_is_called_per_lane(s->value);
    struct weft_work work = {.latency = (float)size};
    weft_add_operations(&work, WEFT_ISSUE, WEFT_USUAL_CALL * (repeats ? s->lanes : 1));
    if (repeats || s->lanes == 1)
        weft_add_operations(&work, WEFT_ISSUE, size * s->lanes);
    else
        weft_add_operations(&work, WEFT_VECTOR_UNIT, size * s->count);
    work.size = WEFT_USUAL_CALL;
    return work;
}

static struct weft_work of_call(const struct subject *s)
{
    if (weft_is_hint(s->value) || weft_calls(s->value, "weft."))
        return (struct weft_work){0};
    if (weft_is_sub_group_call(s->value))
        return simple(s, WEFT_SHUFFLE_UNIT, 1, s->family->add);
    if (weft_calls(s->value, "llvm.fma"))
        return simple(s, WEFT_MULTIPLY_UNIT, 1, s->family->multiply_add);
    if (weft_calls(s->value, "llvm.sqrt"))
        return of_real_division(s);
    if (weft_callee(s->value) && !LLVMIsAIntrinsicInst(s->value) &&
        !weft_calls(s->value, "__weft_rsqrt"))
        return of_callee(s);
    return weft_is_integer(weft_element_type(LLVMTypeOf(s->value)))
               ? simple(s, WEFT_VECTOR_UNIT, s->tile->machine->mask_registers ? 1 : 2, 1)
               : simple(s, WEFT_VECTOR_UNIT, 1, s->family->add);
}

static struct weft_work of_atomic(const struct subject *s)
{
    bool combines = LLVMIsAAtomicRMWInst(s->value) &&
                    weft_is_uniform(s->tile->along, weft_address_of(s->value));
    bool updates = !LLVMIsALoadInst(s->value) && !LLVMIsAStoreInst(s->value);
    double times = combines ? 1 : fmax(s->lanes * s->tile->density, 1);
    struct weft_work work = {.latency = s->family->load};
    weft_add_operations(&work, WEFT_LOAD_UNIT, times * (s->lanes > 1 ? 2 : 1));
    weft_add_operations(&work, WEFT_STORE_UNIT, times);
    weft_add_operations(&work, WEFT_ISSUE, times * (s->tile->masked ? 4 : 1));
    if (combines)
        weft_add_operations(&work, WEFT_SHUFFLE_UNIT, 2 * log2(s->lanes));
    bool is_private = s->tile->choices->of[WEFT_ATOMICS] && !LLVMGetFirstUse(s->value);
    if (updates && !LLVMIsAtomicSingleThread(s->value) && !is_private)
        work.stall = (float)times * s->family->locked;
    return work;
}

static struct weft_work of_access(const struct subject *s)
{
    if (!weft_is_plain_access(s->value))
        return of_atomic(s);
    if (s->lanes > 1)
        return weft_plan_access(s->tile, s->value).work;
    struct weft_work work = {.latency = s->family->load};
    weft_add_operations(&work, LLVMIsALoadInst(s->value) ? WEFT_LOAD_UNIT : WEFT_STORE_UNIT,
                        operations_on(s->tile, weft_accessed_type(s->value), 1));
    return work;
}

/* Such arithmetic is done in 32 bits, if not by the access itself. */
static bool only_makes_addresses(LLVMValueRef value)
{
    WEFT_EACH_USE (use, value)
        if (!LLVMIsAGetElementPtrInst(LLVMGetUser(use)))
            return false;
    return true;
}

static struct weft_work of_cast(const struct subject *s)
{
    LLVMOpcode opcode = weft_opcode(s->value);
    bool is_integer = opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt;
    if (opcode == LLVMBitCast || opcode == LLVMAddrSpaceCast || opcode == LLVMPtrToInt ||
        opcode == LLVMIntToPtr || only_makes_addresses(s->value))
        return (struct weft_work){0};
    if (!is_integer)
        return simple(s, WEFT_VECTOR_UNIT, 1.5, s->family->multiply_add);
    return simple(s, WEFT_SHUFFLE_UNIT, s->in_vector_unit ? 1 : 0.3, 1);
}

static struct weft_work of_operation(const struct subject *s)
{
    const struct weft_family *family = s->family;
    const struct weft_schedule *schedule = s->tile->along->schedule;
    switch (weft_opcode(s->value)) {
    case LLVMCall: return of_call(s);
    case LLVMFMul: return simple(s, WEFT_MULTIPLY_UNIT, 1, family->multiply_add - 1);
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFCmp: return simple(s, WEFT_VECTOR_UNIT, 1, family->add);
    case LLVMFDiv: return of_real_division(s);
    case LLVMMul:
        return simple(s, WEFT_MULTIPLY_UNIT, s->in_vector_unit && has_long_elements(s) ? 3 : 1, 3);
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem: return of_integer_division(s);
    case LLVMGetElementPtr: return simple(s, WEFT_VECTOR_UNIT, s->lanes > 1 ? 0.5 : 0.3, 0);
    case LLVMPHI:
        return simple(
            s, WEFT_VECTOR_UNIT,
            s->lanes > 1 && schedule->joins[weft_block_of(schedule->flow, s->value)->index], 0);
    /* With lanes, a vector's elements are registers of their own. */
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector: return simple(s, WEFT_SHUFFLE_UNIT, s->lanes == 1, s->lanes == 1);
    case LLVMBr:
        return simple(s, WEFT_VECTOR_UNIT,
                      !LLVMIsConditional(s->value) ? 0
                      : s->lanes > 1               ? 4
                                                   : 0.5,
                      0);
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMFreeze:
    case LLVMAlloca:
    case LLVMRet: return (struct weft_work){0};
    default: return LLVMIsACastInst(s->value) ? of_cast(s) : simple(s, WEFT_VECTOR_UNIT, 1, 1);
    }
}

/* A scalar that was just computed must first be copied to every lane. */
static void add_broadcasts(const struct subject *s, struct weft_work *work)
{
    const struct weft_flow *flow = s->tile->along->request.subject.flow;
    for (unsigned i = 0; !LLVMIsAGetElementPtrInst(s->value) && i < weft_operand_count(s->value);
         i++) {
        LLVMValueRef operand = LLVMGetOperand(s->value, i);
        if (!LLVMIsAInstruction(operand) || LLVMIsALoadInst(operand) ||
            weft_is_pointer(LLVMTypeOf(operand)) ||
            weft_block_of(flow, operand)->loop != weft_block_of(flow, s->value)->loop)
            continue;
        if (s->tile->variation && !weft_block_of(flow, operand)->loop->parent &&
            weft_is_uniform(s->tile->variation, operand))
            continue;
        struct weft_shape shape = weft_shape_of(s->tile->along, operand);
        weft_add_operations(work, WEFT_SHUFFLE_UNIT, shape.kind <= WEFT_MODULAR);
        weft_add_operations(work, WEFT_VECTOR_UNIT, weft_is_affine(shape) ? s->count : 0);
    }
}

static bool is_real_or_vector(LLVMTypeRef type)
{
    return LLVMTypeIsSized(type) && !weft_is_integer(type) && !weft_is_pointer(type);
}

struct weft_work weft_work_of(const struct weft_lanes *tile, LLVMValueRef instruction)
{
    struct weft_shape shape = weft_shape_of(tile->along, instruction);
    LLVMTypeRef result = LLVMTypeOf(instruction), operand = result;
    if (LLVMIsACmpInst(instruction) || LLVMIsACastInst(instruction) ||
        LLVMIsAExtractElementInst(instruction) ||
        (LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction)))
        operand = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    struct subject s = {.tile = tile,
                        .family = tile->machine->family,
                        .value = instruction,
                        .lanes = shape.kind > WEFT_CONGRUENT ? tile->along->request.lanes : 1};
    s.in_vector_unit = s.lanes > 1 || is_real_or_vector(result) || is_real_or_vector(operand);
    s.count =
        fmax(1, fmax(operations_on(tile, result, s.lanes), operations_on(tile, operand, s.lanes)));

    struct weft_work work = weft_address_of(instruction) ? of_access(&s) : of_operation(&s);
    if (s.lanes > 1)
        add_broadcasts(&s, &work);
    if (shape.speculated)
        weft_add_operations(&work, WEFT_ISSUE, 4);
    return work;
}
