/* Decides between lanes that are work-items and lanes that are the kernel's own vector types.
 * Splitting a type that fills a register only multiplies the code and the live values.
 * Needs: work-item functions lowered. Guarantees: the body's flags for its form are set. */
#include "compiler/ir/build.h"
#include "compiler/ir/flow.h"
#include "compiler/stages.h"

/* In operations on elements. Split, a larger kernel takes seconds to compile, and then spills. */
enum { LARGEST_OPTIONAL_SPLIT = 2500 };

static bool uses_sub_groups(const struct weft_job *job)
{
    WEFT_EACH_FUNCTION (function, job->module)
        if (LLVMGetFirstUse(function) && LLVMIsDeclaration(function) &&
            weft_has_attribute(function, "convergent") &&
            !weft_name_starts(function, WEFT_ANY_STOP))
            return true;
    return LLVMGetFirstUse(LLVMGetParam(job->body->function, WEFT_IN_SUB_GROUP_ID)) ||
           LLVMGetFirstUse(LLVMGetParam(job->body->function, WEFT_IN_SUB_GROUP_LANE));
}

static bool is_arithmetic(LLVMValueRef instruction)
{
    return LLVMIsABinaryOperator(instruction) || LLVMIsAIntrinsicInst(instruction);
}

/* The share of arithmetic that is on vectors of at least that size, counting loops as long.
 * Scalar integer arithmetic counts less: most of it is addresses and counters. */
static double vector_share(const struct weft_job *job, uint64_t least_bytes, unsigned least_length)
{
    LLVMTargetDataRef layout = job->machine->layout;
    struct weft_flow *flow = weft_find_flow(job->body->function, false);
    double full = 0, partial = 0;
    for (size_t i = 0; i < flow->block_count; i++) {
        double weight = 1;
        for (unsigned depth = 0; depth < flow->blocks[i]->loop->depth; depth++)
            weight *= 16;
        WEFT_EACH_INSTRUCTION (instruction, flow->blocks[i]->ref) {
            LLVMTypeRef type = LLVMTypeOf(instruction);
            if (!is_arithmetic(instruction) || !LLVMTypeIsSized(type))
                continue;
            uint64_t bytes = LLVMStoreSizeOfType(layout, type);
            if (weft_is_vector(type) && bytes >= least_bytes &&
                LLVMGetVectorSize(type) >= least_length)
                full += weight;
            else
                partial += weft_is_integer(type) ? weight / 4 : weight;
        }
    }
    return full ? full / (full + partial) : 0;
}

static size_t size_when_split(LLVMValueRef function)
{
    size_t size = 0;
    WEFT_EACH_BLOCK (block, function)
        WEFT_EACH_INSTRUCTION (instruction, block)
            size += is_arithmetic(instruction) ? weft_part_count(LLVMTypeOf(instruction)) : 0;
    return size;
}

static bool accesses_vectors(LLVMValueRef function)
{
    WEFT_EACH_BLOCK (block, function)
        WEFT_EACH_INSTRUCTION (instruction, block)
            if (weft_address_of(instruction) && weft_is_vector(weft_accessed_type(instruction)))
                return true;
    return false;
}

static uint64_t carried_vector_bytes(const struct weft_job *job, const struct weft_loop *loop)
{
    uint64_t bytes = 0;
    WEFT_EACH_PHI (phi, loop->header->ref)
        if (weft_is_vector(LLVMTypeOf(phi)))
            bytes += LLVMStoreSizeOfType(job->machine->layout, LLVMTypeOf(phi));
    return bytes;
}

/* Vectors that never touch memory split with no shuffle, and their elements hide each other's
 * latency, provided that they all stay in registers. Sixteen registers are too few for that. */
static bool splits_for_free(const struct weft_job *job)
{
    LLVMValueRef function = job->body->function;
    bool has_neighbours = job->facts->local_size[0] != 1;
    uint64_t room_for_each_item = sizeof(float) * job->machine->vector_registers;
    if (job->machine->vector_registers <= 16 || !has_neighbours || accesses_vectors(function) ||
        size_when_split(function) > LARGEST_OPTIONAL_SPLIT)
        return false;
    const struct weft_flow *flow = weft_find_flow(function, false);
    for (size_t i = 1; i < flow->loops.count; i++)
        if (carried_vector_bytes(job, flow->loops.items[i]) > room_for_each_item)
            return false;
    return true;
}

/* Less than a register will do where splitting would mostly add shuffles to loads and stores. */
static bool is_better_whole(const struct weft_job *job)
{
    LLVMValueRef function = job->body->function;
    if (accesses_vectors(function) && weft_find_flow(function, false)->loops.count == 1)
        return vector_share(job, 32, 3) > 0.5 || vector_share(job, 16, 8) > 0.5;
    unsigned register_bytes = job->machine->vector_bytes;
    return vector_share(job, register_bytes > 32 ? register_bytes : 32, 3) > 0.5 &&
           !splits_for_free(job);
}

bool weft_choose_form(struct weft_job *job)
{
    struct weft_body *body = job->body;
    const uint32_t *local = job->facts->local_size;
    body->sub_groups = uses_sub_groups(job);
    body->linear = body->sub_groups &&
                   !(local[0] && (local[0] % job->sub_group_size == 0 || local[1] * local[2] == 1));
    body->scalar = !body->sub_groups && (job->target->vector_width == 1 || job->debug_info ||
                                         job->checks || !job->optimise);
    body->whole_vectors = body->scalar;
    if (body->scalar || body->sub_groups || job->target->vector_width)
        return true;
    body->whole_vectors = is_better_whole(job);
    body->whole_vectors ^= weft_knows(job, WEFT_STYLE_OTHER_TYPES);
    if (weft_knows(job, WEFT_FACT_HOT) && vector_share(job, 12, 3) > 0.3 &&
        (!body->whole_vectors || size_when_split(body->function) <= LARGEST_OPTIONAL_SPLIT))
        body->styles |= WEFT_STYLE_OTHER_TYPES;
    return true;
}
