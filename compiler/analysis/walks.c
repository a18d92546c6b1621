#include "compiler/analysis/walks.h"

#include "compiler/analysis/steps.h"
#include "compiler/ir/lanes.h"
#include "compiler/ir/origin.h"
#include "compiler/target/tuning.h"

#include <math.h>
#include <stdlib.h>

static double step_of(const struct weft_shapes *along, LLVMValueRef access)
{
    const struct weft_flow *flow = along->request.subject.flow;
    const struct weft_loop *loop = weft_block_of(flow, access)->loop;
    return loop->parent ? weft_step_in_loop(flow, loop, weft_address_of(access)) : 0;
}

bool weft_is_scattered(const struct weft_shapes *along, LLVMValueRef access)
{
    struct weft_shape shape = weft_shape_of(along, weft_address_of(access));
    return shape.kind != WEFT_UNIFORM && llabs(shape.stride) != weft_accessed_size(access);
}

static bool counts_up(struct weft_shape shape)
{
    return shape.kind <= WEFT_LIKELY && shape.stride == 1;
}

/* Through casts, and arithmetic with uniform values. */
static bool comes_from_xor(const struct weft_shapes *along, LLVMValueRef value, unsigned depth)
{
    LLVMOpcode opcode = weft_opcode(value);
    if (!depth || !LLVMIsAInstruction(value) ||
        !(LLVMIsACastInst(value) || opcode == LLVMGetElementPtr || opcode == LLVMAdd ||
          opcode == LLVMMul || opcode == LLVMOr || opcode == LLVMAnd || opcode == LLVMXor))
        return false;
    LLVMValueRef moving = NULL;
    for (unsigned i = 0; i < weft_operand_count(value); i++) {
        if (weft_is_uniform(along, LLVMGetOperand(value, i)))
            continue;
        if (moving)
            return false;
        moving = LLVMGetOperand(value, i);
    }
    return moving && (opcode == LLVMXor ? counts_up(weft_shape_of(along, moving))
                                        : comes_from_xor(along, moving, depth - 1));
}

/* Of a product, a quotient or a left shift. One that is not constant is taken for a row's pitch. */
static bool has_large_factor(LLVMValueRef value)
{
    int64_t operand;
    return !weft_constant_integer(LLVMGetOperand(value, 1), &operand) ||
           (weft_opcode(value) == LLVMShl ? exp2((double)operand) : (double)operand) >
               WEFT_PIECE_BYTES;
}

static enum weft_motion motion_of(const struct weft_shapes *along, LLVMValueRef value,
                                  struct weft_map *seen)
{
    struct weft_shape shape = weft_shape_of(along, value);
    LLVMOpcode opcode = weft_opcode(value);
    if (shape.kind != WEFT_VARYING || !LLVMIsAInstruction(value))
        return shape.stride > 0 && shape.stride <= WEFT_PIECE_BYTES ? WEFT_FOLLOWS_LANES
                                                                    : WEFT_MOVES_ANYHOW;
    if (LLVMIsALoadInst(value) && weft_is_integer(weft_element_type(LLVMTypeOf(value))))
        return WEFT_FOLLOWS_INDICES;
    enum weft_motion *motion = weft_map_get(seen, value);
    if (motion || weft_address_of(value) || opcode == LLVMXor || LLVMIsACmpInst(value) ||
        seen->count > 4UL * WEFT_DEEPEST_SEARCH)
        return motion ? *motion : WEFT_MOVES_ANYHOW;
    weft_map_put(seen, value, motion = WEFT_NEW(enum weft_motion, 1));
    for (unsigned i = 0; i < weft_operand_count(value); i++) {
        enum weft_motion part = motion_of(along, LLVMGetOperand(value, i), seen);
        *motion = part > *motion ? part : *motion;
    }
    bool multiplies = opcode == LLVMMul || (opcode == LLVMShl && *motion == WEFT_FOLLOWS_INDICES);
    if (multiplies && *motion >= WEFT_FOLLOWS_INDICES && *motion <= WEFT_FOLLOWS_LANES &&
        has_large_factor(value))
        *motion = WEFT_CROSSES_ROWS;
    else if ((opcode == LLVMUDiv || opcode == LLVMSDiv) && *motion == WEFT_FOLLOWS_LANES &&
             has_large_factor(value))
        *motion = WEFT_WRAPS_ROWS;
    return *motion;
}

enum weft_motion weft_motion_of(const struct weft_shapes *along, LLVMValueRef access)
{
    /* The lanes' private arrays are interleaved, so there the index alone says how far it moves. */
    if (weft_origin_of(weft_address_of(access)).space == WEFT_PRIVATE)
        return WEFT_MOVES_ANYHOW;
    return motion_of(along, weft_address_of(access), &(struct weft_map){0});
}

bool weft_pairs_lanes(const struct weft_shapes *along, LLVMValueRef access)
{
    LLVMValueRef address = weft_address_of(access);
    int64_t size = weft_accessed_size(access);
    return !weft_part_count(weft_accessed_type(access)) && !(size & (size - 1)) &&
           comes_from_xor(along, address, WEFT_SHALLOW_SEARCH);
}

bool weft_walks_own_row(const struct weft_shapes *along, LLVMValueRef access)
{
    return weft_is_plain_access(access) && !weft_part_count(weft_accessed_type(access)) &&
           weft_is_scattered(along, access) &&
           step_of(along, access) == (double)weft_accessed_size(access);
}

static bool calls_primitive(LLVMValueRef instruction)
{
    return weft_calls(instruction, "weft.") || weft_calls(instruction, "__weft_");
}

unsigned weft_row_walk_unrolling(const struct weft_shapes *along, const struct weft_loop *loop)
{
    if (!loop->parent || loop->blocks.count > 1 || along->schedule->levels[loop->index].divergent)
        return 1;
    unsigned count = 1, size = 0;
    WEFT_EACH_INSTRUCTION (access, loop->header->ref) {
        size++;
        if (calls_primitive(access))
            return 1;
        if (weft_walks_own_row(along, access) &&
            WEFT_PIECE_BYTES / weft_accessed_size(access) > count)
            count = WEFT_PIECE_BYTES / weft_accessed_size(access);
    }
    while (count > 1 &&
           (count * size > WEFT_LARGEST_SMALL_LOOP || (loop->trips && count > loop->trips)))
        count /= 2;
    return count;
}

bool weft_jumps_far(const struct weft_shapes *along, LLVMValueRef access)
{
    LLVMValueRef address = weft_address_of(access);
    if (!address)
        return false;
    struct weft_shape shape = weft_shape_of(along, address);
    return shape.kind < WEFT_VARYING && shape.stride > 0 &&
           shape.stride <= 4 * weft_accessed_size(access) &&
           step_of(along, access) >= WEFT_FAR_BYTES && weft_origin_of(address).space == WEFT_GLOBAL;
}

bool weft_suits_lockstep(const struct weft_shapes *along, const struct weft_loop *loop)
{
    if (loop->depth != 1 || !loop->innermost || (loop->trips && loop->trips < WEFT_USUAL_TRIPS / 2))
        return false;
    size_t size = 0;
    bool jumps = false;
    for (size_t i = 0; i < loop->blocks.count; i++) {
        WEFT_EACH_INSTRUCTION (instruction, ((struct weft_block *)loop->blocks.items[i])->ref) {
            if (++size > WEFT_LARGEST_SMALL_LOOP || weft_calls(instruction, "weft."))
                return false;
            jumps = jumps || weft_jumps_far(along, instruction);
        }
    }
    return jumps;
}
