#include "compiler/plan/cost.h"

#include "compiler/analysis/runs.h"
#include "compiler/emit/swaps.h"
#include "compiler/ir/offset.h"
#include "compiler/ir/origin.h"
#include "compiler/target/estimate.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_TRIPS = 16, MISPREDICTION = 6, CALL = 20, OPERATIONS_PER_CYCLE = 3 };
/* Lanes idle in a loop that they leave at different times. */
static const double idle_factor = 1.5;

struct estimate {
    const struct weft_machine *machine;
    const struct weft_shapes *along;
    unsigned width;
};

static unsigned bytes_of(const struct weft_machine *machine, LLVMTypeRef type)
{
    return LLVMTypeIsSized(type) ? LLVMStoreSizeOfType(machine->layout, type) : 0;
}

static double registers(const struct estimate *e, LLVMTypeRef type)
{
    return ceil((double)bytes_of(e->machine, type) * e->width / e->machine->vector_bytes);
}

static double access_cost(const struct estimate *e, LLVMValueRef access, bool masked)
{
    LLVMTypeRef type = weft_accessed_type(access);
    struct weft_shape shape = weft_shape_of(e->along, weft_address_of(access));
    int64_t size = bytes_of(e->machine, type),
            element = bytes_of(e->machine, weft_element_type(type));
    double whole = registers(e, type), pieces = ceil((double)size / 16);
    if (shape.kind == WEFT_UNIFORM)
        return 4;
    if (!weft_is_plain_access(access))
        return e->width * (masked ? 6.0 : 3.0);
    if (shape.kind <= WEFT_LIKELY && llabs(shape.stride) == size)
        return whole * (size == element ? 1 : 3) + masked + (shape.kind == WEFT_LIKELY ? 4 : 0);
    if (weft_may_swap_lanes(e->machine, e->along, access, masked))
        return whole * 2 + masked + 4;
    if (shape.kind == WEFT_EXACT && !masked)
        return e->width * pieces *
                   (LLVMIsALoadInst(access) && llabs(shape.stride) <= 4 * size ? 0.5 : 1.5) +
               whole;
    return e->width * pieces * (LLVMIsALoadInst(access) ? 3 : masked ? 6 : 4) + whole;
}

static bool is_division(LLVMValueRef value)
{
    LLVMOpcode opcode = weft_opcode(value);
    return (opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem) &&
           !LLVMIsConstant(LLVMGetOperand(value, 1));
}

static double scalar_cost(LLVMValueRef value)
{
    if (is_division(value) || weft_opcode(value) == LLVMFDiv || weft_calls(value, "llvm.sqrt"))
        return 10;
    if (LLVMIsACallInst(value) && !LLVMIsAIntrinsicInst(value))
        return CALL;
    switch (weft_opcode(value)) {
    case LLVMPHI:
    case LLVMGetElementPtr:
    case LLVMFreeze:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMBr: return 0.25;
    /* Fewer units do these than do integer arithmetic. */
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMCall:
    case LLVMStore: return 1.5;
    case LLVMAtomicRMW: return 3;
    default: return 1;
    }
}

static bool is_repeated_call(LLVMValueRef value)
{
    return weft_callee(value) && !LLVMIsAIntrinsicInst(value) &&
           !weft_calls(value, WEFT_RSQRT_ESTIMATE) && !weft_can_widen_callee(weft_callee(value));
}

const char *weft_obstacle(const struct weft_shapes *along, LLVMValueRef value)
{
    if (weft_shape_of(along, value).kind <= WEFT_CONGRUENT)
        return NULL;
    LLVMValueRef address = weft_address_of(value);
    if (address ? !weft_is_plain_access(value) : is_repeated_call(value))
        return "repeated for each work-item";
    if (!address || weft_shape_of(along, address).kind != WEFT_VARYING)
        return NULL;
    return LLVMIsALoadInst(value) ? "gather" : "scatter";
}

static double wide_cost(const struct estimate *e, LLVMValueRef value, bool masked)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (weft_shape_of(e->along, value).kind <= WEFT_CONGRUENT)
        return scalar_cost(value);
    if (weft_address_of(value))
        return access_cost(e, value, masked);
    if (LLVMIsABranchInst(value))
        return 4;
    if (is_repeated_call(value))
        return e->width * (CALL + 4.0);
    if (is_division(value) && bytes_of(e->machine, type) > 4)
        return e->width * 13.0;
    if (weft_part_count(type) || weft_is_pointer(type))
        return 1;
    bool multiplies_longs = weft_opcode(value) == LLVMMul && bytes_of(e->machine, type) > 4;
    return fmax(scalar_cost(value), 1) * fmax(registers(e, type), 1) * (multiplies_longs ? 6 : 1);
}

static double runs_of(const struct weft_loop *loop)
{
    return loop->parent ? (loop->trips ? loop->trips : USUAL_TRIPS) * runs_of(loop->parent) : 1;
}

static double waste_in(const struct weft_schedule *schedule, const struct weft_loop *loop)
{
    if (!loop->parent)
        return 1;
    return (schedule->levels[loop->index].divergent ? idle_factor : 1) *
           waste_in(schedule, loop->parent);
}

struct weft_cost weft_estimate_cost(const struct weft_machine *machine,
                                    const struct weft_shapes *along, unsigned width)
{
    const struct estimate e = {machine, along, width};
    const struct weft_flow *flow = along->request.flow;
    struct weft_cost cost = {.busiest = flow->loops.items[0], .lane_bytes = 4};
    double *work = WEFT_NEW(double, flow->loops.count), by_size[9] = {0};
    for (size_t i = 0; i < flow->block_count; i++) {
        const struct weft_block *block = flow->blocks[i];
        bool masked = !weft_is_convergent(along->schedule, block);
        double runs = block->rare ? 0 : runs_of(block->loop), scalar = 0, wide = 0;
        WEFT_EACH_INSTRUCTION (value, block->ref) {
            struct weft_shape shape = weft_shape_of(along, value);
            unsigned size = bytes_of(machine, LLVMTypeOf(value));
            cost.instructions += !block->rare;
            cost.guesses |= shape.guessed;
            scalar += scalar_cost(value);
            wide += wide_cost(&e, value, masked);
            if (shape.kind > WEFT_CONGRUENT && size <= 8 && !LLVMIsACmpInst(value) &&
                !LLVMIsACastInst(value) && !weft_is_pointer(LLVMTypeOf(value)))
                by_size[size] += runs;
        }
        if (along->schedule->divergent_branch[i] &&
            (!block->loop->parent || block != weft_loop_latch(block->loop)))
            scalar += MISPREDICTION / 2.0;
        bool is_long_run = block->loop->trips >= WEFT_LONG_RUN &&
                           weft_loop_is_run(machine->layout, flow, block->loop);
        cost.scalar += runs * scalar / (is_long_run ? machine->vector_bytes / 6.0 : 1);
        cost.wide += runs * wide * waste_in(along->schedule, block->loop) / width;
        work[block->loop->index] += runs * scalar;
        if (work[block->loop->index] > work[cost.busiest->index])
            cost.busiest = block->loop;
    }
    if (by_size[8] > by_size[4])
        cost.lane_bytes = 8;
    else if (by_size[1] + by_size[2] > by_size[4])
        cost.lane_bytes = 2;
    return cost;
}

static unsigned held_bytes(const struct weft_machine *machine, const struct weft_shapes *shapes,
                           LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (weft_shape_of(shapes, value).kind <= WEFT_CONGRUENT || weft_is_pointer(type))
        return 0;
    return LLVMIsACmpInst(value) ? 4 : bytes_of(machine, type);
}

/* Walks backwards, as if the blocks were one. What only passes through can be spilled cheaply. */
unsigned weft_register_pressure(const struct weft_machine *machine,
                                const struct weft_shapes *shapes, const struct weft_loop *loop)
{
    struct weft_map live = {0};
    unsigned held = 0, most = 0;
    if (loop->parent) {
        WEFT_EACH_PHI (phi, loop->header->ref) {
            LLVMValueRef next = weft_phi_value_from(phi, weft_loop_latch(loop)->ref);
            held += weft_map_mark(&live, next) ? held_bytes(machine, shapes, next) : 0;
        }
    }
    for (size_t i = loop->blocks.count; i-- > 0;) {
        const struct weft_block *block = loop->blocks.items[i];
        for (LLVMValueRef value = LLVMGetLastInstruction(block->ref); value;
             value = LLVMGetPreviousInstruction(value)) {
            most = held > most ? held : most;
            held -= weft_map_get(&live, value) ? held_bytes(machine, shapes, value) : 0;
            if (LLVMIsAPHINode(value) && block == block->loop->header)
                continue;
            for (unsigned k = 0; k < weft_operand_count(value); k++) {
                LLVMValueRef operand = LLVMGetOperand(value, k);
                if (LLVMIsAInstruction(operand) &&
                    weft_loop_holds(loop, weft_block_of(shapes->request.flow, operand)) &&
                    weft_map_mark(&live, operand))
                    held += held_bytes(machine, shapes, operand);
            }
        }
    }
    return most;
}

/* In cycles, about as recent x86 and Arm cores take. */
static unsigned latency_of(LLVMValueRef value)
{
    if (is_division(value) || weft_opcode(value) == LLVMFDiv || weft_calls(value, "llvm.sqrt"))
        return 14;
    if (weft_calls(value, "llvm.fma"))
        return 4;
    LLVMOpcode opcode = weft_opcode(value);
    return opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul || opcode == LLVMMul ? 3
                                                                                               : 1;
}

static double issue_slots(const struct estimate *e, LLVMValueRef value)
{
    if (weft_address_of(value))
        return access_cost(e, value, false);
    bool multiplies_reals = weft_opcode(value) == LLVMFMul || weft_calls(value, "llvm.fma");
    return fmax(registers(e, LLVMTypeOf(value)), 1) * (multiplies_reals ? 1.5 : 1);
}

double weft_vectors_to_hide_latency(const struct weft_machine *machine,
                                    const struct weft_shapes *shapes, const struct weft_loop *loop,
                                    unsigned width)
{
    const struct estimate e = {machine, shapes, width};
    struct weft_map ready = {0};
    unsigned longest = 0;
    double operations = 1;
    for (size_t i = 0; i < loop->blocks.count; i++) {
        const struct weft_block *block = loop->blocks.items[i];
        WEFT_EACH_INSTRUCTION (value, block->ref) {
            if (block->rare || weft_shape_of(shapes, value).kind <= WEFT_CONGRUENT)
                continue;
            unsigned *cycle = WEFT_NEW(unsigned, 1);
            for (unsigned k = 0; k < weft_operand_count(value); k++) {
                const unsigned *input = weft_map_get(&ready, LLVMGetOperand(value, k));
                *cycle = input && *input > *cycle ? *input : *cycle;
            }
            if (!LLVMIsAPHINode(value) && weft_opcode(value) != LLVMBitCast) {
                *cycle += latency_of(value);
                operations += issue_slots(&e, value);
            }
            weft_map_put(&ready, value, cycle);
            longest = *cycle > longest ? *cycle : longest;
        }
    }
    return longest * OPERATIONS_PER_CYCLE / operations;
}

enum { MANY_STREAMS = 12, STREAM_BYTES = 2048, MOST_WORK_FOR_A_LOAD = 10 };

static bool may_be_near(const struct weft_split_address *a, const struct weft_split_address *b)
{
    if (!weft_same_base(a, b))
        return weft_origin_of(a->base.root).object == weft_origin_of(b->base.root).object;
    return (uint64_t)a->offset - (uint64_t)b->offset + STREAM_BYTES < 2ULL * STREAM_BYTES;
}

bool weft_only_reads_streams(const struct weft_shapes *shapes)
{
    struct weft_list all = weft_instructions(shapes->request.flow->function);
    struct weft_split_address streams[MANY_STREAMS];
    size_t loads = 0, count = 0;
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef address = LLVMIsALoadInst(all.items[i]) ? weft_address_of(all.items[i]) : NULL;
        if (!address || !weft_is_affine(weft_shape_of(shapes, address)) ||
            weft_origin_of(address).space != WEFT_GLOBAL)
            continue;
        loads++;
        struct weft_split_address place = weft_split_off_offset(address);
        bool is_new = count < MANY_STREAMS;
        for (size_t j = 0; is_new && j < count; j++)
            is_new = !may_be_near(&place, &streams[j]);
        if (is_new)
            streams[count++] = place;
    }
    return count == MANY_STREAMS && all.count <= MOST_WORK_FOR_A_LOAD * loads;
}
