#include "compiler/analysis/iterations.h"

#include "compiler/analysis/aliasing.h"
#include "compiler/analysis/shape.h"
#include "compiler/analysis/steps.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/offset.h"
#include "compiler/ir/origin.h"
#include "compiler/target/tuning.h"

#include <llvm-c/Target.h>
#include <stdlib.h>

struct search {
    const struct weft_flow *flow;
    const struct weft_loop *loop;
    struct weft_list body;   /* all of its instructions */
    struct weft_map results; /* the set of those that may be used after it */
};

static bool is_inside(const struct search *s, LLVMValueRef value)
{
    return weft_is_in_loop(s->flow, s->loop, value);
}

static int operand_for_sum(LLVMValueRef operation, LLVMValueRef sum)
{
    int found = -1;
    for (unsigned i = 0; i < weft_operand_count(operation); i++)
        if (LLVMGetOperand(operation, i) == sum)
            found = found == -1 ? (int)i : -2;
    switch (weft_opcode(operation)) {
    case LLVMAdd:
    case LLVMFAdd: return found;
    case LLVMSub:
    case LLVMFSub: return found == 0 ? 0 : -1;
    default: return found == 2 && weft_calls(operation, "llvm.fma.") ? 2 : -1;
    }
}

/* The only user of an addition, if that keeps the old sum otherwise. */
static LLVMValueRef find_select(LLVMValueRef operation, LLVMValueRef sum)
{
    LLVMValueRef user = weft_only_user(operation);
    return LLVMIsASelectInst(user) &&
                   LLVMGetInstructionParent(user) == LLVMGetInstructionParent(operation) &&
                   (LLVMGetOperand(user, 1) == sum || LLVMGetOperand(user, 2) == sum)
               ? user
               : NULL;
}

/* The sum as a block starts, from what it is as each earlier block ends. Null if they disagree. */
static LLVMValueRef join_sums(const struct weft_block *block, const struct weft_map *at_end)
{
    const struct weft_list *from = &block->predecessors;
    size_t same = 0;
    for (size_t i = 0; i < from->count; i++)
        same += weft_map_get(at_end, from->items[i]) == weft_map_get(at_end, from->items[0]);
    if (same == from->count)
        return weft_map_get(at_end, from->items[0]);
    WEFT_EACH_PHI (phi, block->ref) {
        same = 0;
        for (size_t i = 0; i < from->count; i++)
            same += weft_phi_value_from(phi, ((struct weft_block *)from->items[i])->ref) ==
                    weft_map_get(at_end, from->items[i]);
        if (same == from->count)
            return phi;
    }
    return NULL;
}

static bool is_used_only_by(const struct search *s, const struct weft_list *chain)
{
    for (size_t i = 0; i < chain->count; i++)
        WEFT_EACH_USE (use, chain->items[i])
            if (is_inside(s, LLVMGetUser(use)) && !weft_list_has(chain, LLVMGetUser(use)))
                return false;
    return true;
}

static struct weft_sum *follow_sum(struct search *s, LLVMValueRef phi)
{
    struct weft_sum *found = WEFT_NEW(struct weft_sum, 1);
    struct weft_map at_end = {0};
    struct weft_list chain = {0};
    found->phi = phi;
    for (size_t i = 0; i < s->loop->blocks.count; i++) {
        struct weft_block *block = s->loop->blocks.items[i];
        LLVMValueRef sum = block == s->loop->header ? phi : join_sums(block, &at_end);
        if (!sum)
            return NULL;
        weft_list_add(&chain, sum);
        WEFT_EACH_INSTRUCTION (value, block->ref) {
            int operand = operand_for_sum(value, sum);
            if (operand < 0)
                continue;
            struct weft_addition *addition = WEFT_NEW(struct weft_addition, 1);
            *addition = (struct weft_addition){value, operand, find_select(value, sum)};
            weft_list_add(&found->additions, addition);
            weft_list_add(&chain, value);
            weft_list_add(&chain, sum = addition->select ? addition->select : value);
            /* An earlier sum would be an operand that no table can hold. */
            for (unsigned k = 0; k < weft_operand_count(value); k++)
                if ((int)k != operand && weft_list_has(&chain, LLVMGetOperand(value, k)))
                    return NULL;
        }
        weft_map_put(&at_end, block, sum);
    }
    const struct weft_block *latch = weft_loop_latch(s->loop);
    LLVMValueRef last = weft_map_get(&at_end, latch);
    weft_map_mark(&s->results, last);
    return last == weft_phi_value_from(phi, latch->ref) && !weft_part_count(LLVMTypeOf(phi)) &&
                   is_used_only_by(s, &chain)
               ? found
               : NULL;
}

/* The bytes by which an address moves in each iteration; 0 if that is not known. */
static int64_t stride_of(const struct search *s, const struct weft_base *base)
{
    int64_t stride = 0, step;
    for (size_t i = 0; i < base->count; i++) {
        LLVMValueRef value = base->terms[i].value;
        if (!is_inside(s, value))
            continue;
        if (LLVMIsASExtInst(value) || LLVMIsAZExtInst(value))
            value = LLVMGetOperand(value, 0);
        LLVMValueRef added =
            LLVMIsAPHINode(value) ? weft_counter_step(s->flow, s->loop, value) : NULL;
        /* A narrower counter might wrap round. */
        if (!added || stride || !weft_constant_integer(added, &step) ||
            LLVMGetIntTypeWidth(LLVMTypeOf(value)) < 32 ||
            __builtin_mul_overflow(step, (int64_t)base->terms[i].scale, &stride))
            return 0;
    }
    return is_inside(s, base->root) || stride < -WEFT_SMALLEST_PAGE || stride > WEFT_SMALLEST_PAGE
               ? 0
               : llabs(stride);
}

/* Whether no other iteration touches what this one stores. */
static bool stores_apart(const struct search *s, LLVMValueRef store, struct weft_map *known)
{
    struct weft_split_address own = weft_split_off_offset(weft_address_of(store));
    int64_t stride = stride_of(s, &own.base);
    weft_objects written = weft_touched_by(store, known).written;
    for (size_t i = 0; i < s->body.count; i++) {
        struct weft_touched touched = weft_touched_by(s->body.items[i], known);
        if (!((touched.read | touched.written) & written))
            continue;
        struct weft_split_address other = weft_split_off_offset(weft_address_of(s->body.items[i]));
        int64_t ahead = (int32_t)((uint64_t)other.offset - (uint64_t)own.offset);
        if (!weft_same_base(&own, &other) || ahead + stride < weft_accessed_size(store) ||
            stride - ahead < weft_accessed_size(s->body.items[i]))
            return false;
    }
    return written;
}

static bool is_allowed(const struct search *s, LLVMValueRef value)
{
    WEFT_EACH_USE (use, value)
        if (!is_inside(s, LLVMGetUser(use)) && !weft_map_get(&s->results, value))
            return false;
    if (weft_is_plain_access(value)) {
        enum weft_address_space space = weft_origin_of(weft_address_of(value)).space;
        return space != WEFT_PRIVATE && space != WEFT_GENERIC;
    }
    return weft_is_hint(value) ||
           (!weft_llvm_may_read(value) && !weft_llvm_may_write(value) && !LLVMIsAAllocaInst(value));
}

const struct weft_parallel_loop *weft_as_parallel_loop(const struct weft_flow *flow,
                                                       const struct weft_loop *loop)
{
    if (!loop->parent || !loop->innermost || loop->trips < WEFT_USUAL_TRIPS / 2 ||
        loop->trips > WEFT_USUAL_SIZE || !weft_leaves_only_at_latch(loop))
        return NULL;
    struct search s = {.flow = flow, .loop = loop};
    for (size_t i = 0; i < loop->blocks.count; i++)
        WEFT_EACH_INSTRUCTION (value, ((struct weft_block *)loop->blocks.items[i])->ref)
            weft_list_add(&s.body, value);
    if (s.body.count > WEFT_LARGEST_UNROLLED / 2)
        return NULL;
    struct weft_parallel_loop *found = WEFT_NEW(struct weft_parallel_loop, 1);
    found->loop = loop;
    WEFT_EACH_PHI (phi, loop->header->ref) {
        if (weft_counter_step(flow, loop, phi) || weft_is_shifting_phi(loop, phi))
            continue;
        struct weft_sum *sum = follow_sum(&s, phi);
        if (!sum)
            return NULL;
        weft_list_add(&found->sums, sum);
    }
    struct weft_map known = {0};
    for (size_t i = 0; i < s.body.count; i++)
        if (!is_allowed(&s, s.body.items[i]))
            return NULL;
    for (size_t i = 0; i < s.body.count; i++)
        if (LLVMIsAStoreInst(s.body.items[i]) && !stores_apart(&s, s.body.items[i], &known))
            return NULL;
    return found;
}
