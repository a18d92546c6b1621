#include "compiler/transform/live.h"

#include "compiler/bridge/utilities.h"
#include "compiler/transform/storage.h"

enum { DEAREST_RECOMPUTED = 24, LOAD_COST = 4, DEEPEST_INDEX = 4 };

struct search {
    struct weft_job *job;
    const struct weft_builder *b;
    const struct weft_shapes *group, *axes[3];
    struct weft_flow *flow;
    struct weft_map crossings;      /* by value */
    struct weft_point **resumed_at; /* by block index */
    LLVMValueRef *live_mark;        /* by block index: the last value found live on entry */
    struct weft_list slots;
};

/* Whether an address comes from an unsigned index that weft_unwrap_indices left as it was. It is
 * strided among the items that use it, but an idle item's may be 2^32 elements away. */
static bool hides_wrap(const struct weft_shapes *shapes, LLVMValueRef value, struct weft_map *seen)
{
    if (!LLVMIsAInstruction(value) || weft_is_uniform(shapes, value) || !weft_map_mark(seen, value))
        return false;
    if (!weft_is_pointer(LLVMTypeOf(value))) {
        LLVMOpcode opcode = weft_opcode(value);
        if (weft_shape_of(shapes, value).kind != WEFT_CONGRUENT || opcode == LLVMSExt ||
            opcode == LLVMAShr)
            return false;
        if (opcode == LLVMZExt || opcode == LLVMAnd || opcode == LLVMLShr)
            return true;
    }
    for (unsigned i = 0; i < weft_operand_count(value); i++)
        if (hides_wrap(shapes, LLVMGetOperand(value, i), seen))
            return true;
    return false;
}

static bool find_strides(struct search *s, struct weft_crossing *crossing)
{
    LLVMTypeRef type = LLVMTypeOf(crossing->value);
    if (weft_is_uniform(s->group, crossing->value))
        return true;
    if (type != s->b->i32 && type != s->b->i64 && !weft_is_pointer(type))
        return false;
    bool exact = true;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (!s->axes[axis])
            s->axes[axis] = weft_shapes_in_group(s->job, s->flow, axis);
        struct weft_shape shape = weft_shape_of(s->axes[axis], crossing->value);
        struct weft_map seen = {0};
        if (shape.kind > WEFT_MODULAR || hides_wrap(s->axes[axis], crossing->value, &seen))
            return false;
        exact &= shape.kind <= WEFT_EXACT;
        crossing->strides[axis] = shape.stride;
    }
    if (exact && type == s->b->i32)
        crossing->stored = s->b->i64;
    return true;
}

static struct weft_crossing *classify(struct search *s, LLVMValueRef value, unsigned depth);

static bool is_cheap_to_recompute(struct search *s, struct weft_crossing *crossing, unsigned depth)
{
    LLVMValueRef value = crossing->value;
    if (depth > DEAREST_RECOMPUTED || LLVMIsAPHINode(value) || weft_llvm_may_read(value) ||
        !weft_llvm_is_speculatable(value) ||
        (LLVMIsACallInst(value) && !LLVMIsAIntrinsicInst(value)))
        return false;
    /* An index takes half the room of a pointer, and keeps the pointer's origin in sight. */
    int loads_allowed =
        LLVMIsAGetElementPtrInst(value) || LLVMIsASExtInst(value) || LLVMIsAZExtInst(value);
    crossing->cost = 1;
    for (unsigned i = 0; i < weft_operand_count(value); i++) {
        if (!LLVMIsAInstruction(LLVMGetOperand(value, i)))
            continue;
        const struct weft_crossing *operand = classify(s, LLVMGetOperand(value, i), depth + 1);
        crossing->cost += operand->cost;
        loads_allowed -= operand->keeping == WEFT_PER_ITEM;
    }
    return loads_allowed >= 0 && crossing->cost <= DEAREST_RECOMPUTED;
}

static struct weft_crossing *classify(struct search *s, LLVMValueRef value, unsigned depth)
{
    struct weft_crossing *crossing = weft_map_get(&s->crossings, value);
    if (crossing)
        return crossing;
    crossing = WEFT_NEW(struct weft_crossing, 1);
    *crossing = (struct weft_crossing){.value = value, .stored = LLVMTypeOf(value)};
    weft_map_put(&s->crossings, value, crossing);
    if (is_cheap_to_recompute(s, crossing, depth))
        return crossing;
    /* Items that yield are no longer in the same iteration. */
    crossing->keeping =
        !s->job->body->waits && find_strides(s, crossing) ? WEFT_SHARED : WEFT_PER_ITEM;
    crossing->cost = crossing->keeping == WEFT_SHARED ? 1 : LOAD_COST;
    if (crossing->stored == s->b->i1)
        crossing->stored = s->b->i32;
    return crossing;
}

static void add_blocks_of_uses(const struct search *s, LLVMValueRef value, struct weft_list *work)
{
    WEFT_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAPHINode(user)) {
            for (unsigned i = 0; i < LLVMCountIncoming(user); i++)
                if (LLVMGetIncomingValue(user, i) == value)
                    weft_list_add(work, weft_flow_block(s->flow, LLVMGetIncomingBlock(user, i)));
            continue;
        }
        weft_list_add(work, weft_block_of(s->flow, user));
        const struct weft_crossing *needy = weft_map_get(&s->crossings, user);
        for (size_t i = 0; needy && needy->keeping == WEFT_RECOMPUTED && i < needy->points.count;
             i++)
            weft_list_add(
                work,
                weft_flow_block(s->flow, ((struct weft_point *)needy->points.items[i])->resume));
    }
}

/* Walks up from the uses to the definition. */
static struct weft_crossing *find_live_points(struct search *s, LLVMValueRef value,
                                              struct weft_list *work)
{
    const struct weft_block *home = weft_block_of(s->flow, value);
    struct weft_crossing *crossing = NULL;
    add_blocks_of_uses(s, value, work);
    while (work->count) {
        const struct weft_block *block = work->items[--work->count];
        if (!block || block == home || s->live_mark[block->index] == value)
            continue;
        s->live_mark[block->index] = value;
        struct weft_point *point = s->resumed_at[block->index];
        if (point) {
            crossing = classify(s, value, 0);
            weft_list_add(&crossing->points, point);
            weft_list_add(&point->live, crossing);
        }
        for (size_t i = 0; i < block->predecessors.count; i++)
            weft_list_add(work, block->predecessors.items[i]);
    }
    return crossing;
}

static bool is_free_for(const struct weft_item_slot *slot, const struct weft_crossing *crossing,
                        uint64_t size)
{
    for (size_t i = 0; slot && i < crossing->points.count; i++)
        if (weft_map_get(&slot->points, crossing->points.items[i]))
            return false;
    return slot && slot->size == size;
}

/* A phi that shares its operand's slot needs no copying. */
static struct weft_item_slot *find_slot(const struct search *s,
                                        const struct weft_crossing *crossing, uint64_t size)
{
    struct weft_list related = weft_users(crossing->value);
    for (unsigned i = 0; LLVMIsAPHINode(crossing->value) && i < LLVMCountIncoming(crossing->value);
         i++)
        weft_list_add(&related, LLVMGetIncomingValue(crossing->value, i));
    for (size_t i = related.count; i-- > 0;) {
        const struct weft_crossing *other = weft_map_get(&s->crossings, related.items[i]);
        if (other && is_free_for(other->slot, crossing, size))
            return other->slot;
    }
    for (size_t i = 0; i < s->slots.count; i++)
        if (is_free_for(s->slots.items[i], crossing, size))
            return s->slots.items[i];
    return NULL;
}

struct weft_shared_slot *weft_new_shared_slot(struct weft_body *body, const struct weft_builder *b,
                                              LLVMTypeRef type)
{
    struct weft_shared_slot *slot = WEFT_NEW(struct weft_shared_slot, 1);
    *slot = (struct weft_shared_slot){type,
                                      weft_reserve(&body->shared_bytes, weft_size_of(b, type), 8)};
    return slot;
}

static void give_room(struct search *s, struct weft_crossing *crossing)
{
    struct weft_body *body = s->job->body;
    if (crossing->keeping == WEFT_PER_ITEM) {
        uint64_t size = weft_size_of(s->b, crossing->stored);
        crossing->slot = find_slot(s, crossing, size);
        if (!crossing->slot) {
            weft_list_add(&s->slots, crossing->slot = WEFT_NEW(struct weft_item_slot, 1));
            *crossing->slot = (struct weft_item_slot){
                .offset = weft_reserve(&body->item_bytes, size, size < 8 ? 4 : 8), .size = size};
        }
    }
    for (size_t i = 0; i < crossing->points.count; i++) {
        struct weft_point *point = crossing->points.items[i];
        if (crossing->slot)
            weft_map_mark(&crossing->slot->points, point);
        if (crossing->keeping != WEFT_SHARED)
            continue;
        struct weft_shared_slot *slot = weft_new_shared_slot(body, s->b, crossing->stored);
        weft_map_put(&point->shared, crossing, slot);
        weft_list_add(&point->region->reads, slot);
    }
}

static bool may_have_wrapped(LLVMValueRef index, unsigned depth)
{
    if (LLVMIsAZExtInst(index))
        return LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(index, 0))) == 32 &&
               !LLVMGetNNeg(index);
    int64_t mask;
    if (weft_opcode(index) == LLVMAnd && weft_constant_integer(LLVMGetOperand(index, 1), &mask))
        return mask == UINT32_MAX;
    return depth && LLVMIsABinaryOperator(index) &&
           (may_have_wrapped(LLVMGetOperand(index, 0), depth - 1) ||
            may_have_wrapped(LLVMGetOperand(index, 1), depth - 1));
}

static bool leads_to_phi(LLVMValueRef pointer)
{
    WEFT_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAPHINode(user) ||
            ((LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user)) &&
             leads_to_phi(user)))
            return true;
    }
    return false;
}

void weft_unwrap_indices(const struct weft_builder *b, LLVMValueRef function)
{
    struct weft_list all = weft_instructions(function);
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef gep = all.items[i];
        for (unsigned k = 1; LLVMIsAGetElementPtrInst(gep) && k < weft_operand_count(gep); k++) {
            LLVMValueRef index = LLVMGetOperand(gep, k);
            /* A truncation would hide neighbouring accesses from each other. */
            if (LLVMTypeOf(index) != b->i64 || !may_have_wrapped(index, DEEPEST_INDEX) ||
                !weft_gep_is_small(gep) || !(LLVMIsAZExtInst(index) || leads_to_phi(gep)))
                continue;
            weft_build_before(b, gep);
            index = LLVMIsAZExtInst(index) ? LLVMGetOperand(index, 0)
                                           : weft_resize(b, index, b->i32, true);
            LLVMSetOperand(gep, k, weft_resize(b, index, b->i64, true));
        }
    }
}

void weft_find_crossings(struct weft_job *job, const struct weft_builder *b,
                         const struct weft_shapes *group, struct weft_point *points, size_t count)
{
    struct weft_flow *flow = group->request.flow;
    struct search s = {
        .job = job,
        .b = b,
        .group = group,
        .flow = flow,
        .resumed_at = WEFT_NEW(struct weft_point *, flow->block_count),
        .live_mark = WEFT_NEW(LLVMValueRef, flow->block_count),
    };
    for (size_t i = 1; i < count; i++)
        s.resumed_at[weft_flow_block(flow, points[i].resume)->index] = &points[i];
    /* Users come first, because one that is recomputed needs its operands wherever it is live. */
    struct weft_list work = {0};
    for (size_t i = flow->block_count; i-- > 0;) {
        for (LLVMValueRef value = LLVMGetLastInstruction(flow->blocks[i]->ref); value;
             value = LLVMGetPreviousInstruction(value)) {
            struct weft_crossing *crossing = find_live_points(&s, value, &work);
            if (crossing)
                give_room(&s, crossing);
        }
    }
}
