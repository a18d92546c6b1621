/* Finds loops that a group had better run together, an iteration at a time, so that it reads and
 * writes long runs of memory (Kim et al., CGO 2015). */
#include "compiler/bridge/utilities.h"
#include "compiler/ir/origin.h"
#include "compiler/regions/loops.h"

#include <math.h>

/* Shorter steps are followed by the CPU's prefetcher. Each carried value costs a load and a store
 * in every iteration, and a long body hides the misses. */
enum { FAR_BYTES = 2048, MOST_CARRIED = 4, MOST_INSTRUCTIONS = 200, FEWEST_TRIPS = 8, DEEPEST = 8 };

struct search {
    const struct weft_flow *flow;
    const struct weft_loop *loop;
};

static bool is_inside(const struct search *s, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && weft_loop_holds(s->loop, weft_block_of(s->flow, value));
}

/* An unknown amount is taken for the size of a row or a grid. */
static double magnitude(LLVMValueRef value)
{
    int64_t constant;
    return weft_constant_integer(value, &constant) ? fabs((double)constant) : FAR_BYTES;
}

static double step_of_phi(const struct search *s, LLVMValueRef phi)
{
    if (weft_block_of(s->flow, phi) != s->loop->header)
        return 0;
    LLVMValueRef next = weft_phi_value_from(phi, weft_loop_latch(s->loop)->ref);
    struct weft_llvm_offset offset;
    if (LLVMIsAGetElementPtrInst(next) && weft_llvm_gep_offset(next, &offset))
        return offset.count ? FAR_BYTES : fabs((double)offset.constant);
    if (weft_opcode(next) != LLVMAdd)
        return 0;
    LLVMValueRef added = LLVMGetOperand(next, LLVMGetOperand(next, 0) == phi);
    return is_inside(s, added) ? 0 : magnitude(added);
}

/* Roughly how much a value grows in each iteration. */
static double step_of(const struct search *s, LLVMValueRef value, unsigned depth)
{
    if (!is_inside(s, value) || !depth--)
        return 0;
    if (LLVMIsAPHINode(value))
        return step_of_phi(s, value);
    struct weft_llvm_offset offset;
    if (LLVMIsAGetElementPtrInst(value) && weft_llvm_gep_offset(value, &offset)) {
        double step = step_of(s, LLVMGetOperand(value, 0), depth);
        for (unsigned i = 0; i < offset.count; i++)
            step += step_of(s, offset.indices[i], depth) * fabs((double)offset.scales[i]);
        return step;
    }
    if (LLVMIsACastInst(value))
        return step_of(s, LLVMGetOperand(value, 0), depth);
    if (!LLVMIsABinaryOperator(value))
        return 0;
    LLVMValueRef left = LLVMGetOperand(value, 0), right = LLVMGetOperand(value, 1);
    switch (weft_opcode(value)) {
    case LLVMMul:
        return step_of(s, left, depth) * magnitude(right) +
               step_of(s, right, depth) * magnitude(left);
    case LLVMShl: return step_of(s, left, depth) * exp2(fmin(magnitude(right), 32));
    default: return step_of(s, left, depth) + step_of(s, right, depth);
    }
}

bool weft_loop_strides(const struct weft_builder *b, const struct weft_shapes *along,
                       const struct weft_loop *loop)
{
    if (loop->depth != 1 || !loop->innermost || (loop->trips && loop->trips < FEWEST_TRIPS))
        return false;
    struct search s = {along->request.flow, loop};
    size_t carried = 0, size = 0, far = 0;
    WEFT_EACH_PHI (phi, loop->header->ref)
        carried += weft_shape_of(along, phi).kind > WEFT_MODULAR;
    for (size_t i = 0; i < loop->blocks.count; i++) {
        WEFT_EACH_INSTRUCTION (instruction, ((struct weft_block *)loop->blocks.items[i])->ref) {
            size++;
            if (weft_calls(instruction, "weft."))
                return false;
            LLVMValueRef address = weft_address_of(instruction);
            if (!address || weft_is_uniform(along, address) ||
                weft_origin_of(address).space != WEFT_GLOBAL)
                continue;
            struct weft_shape shape = weft_shape_of(along, address);
            far += shape.kind < WEFT_VARYING && shape.stride > 0 &&
                   (uint64_t)shape.stride <= 4 * weft_size_of(b, weft_accessed_type(instruction)) &&
                   step_of(&s, address, DEEPEST) >= FAR_BYTES;
        }
    }
    return far && carried <= MOST_CARRIED && size <= MOST_INSTRUCTIONS;
}
