#include "compiler/transform/live.h"

#include "compiler/analysis/axes.h"
#include "compiler/bridge/utilities.h"
#include "compiler/target/tuning.h"
#include "compiler/transform/storage.h"

struct search {
    struct weft_regions *regions;
    const struct weft_builder *b;
    const struct weft_shapes *group, *axes[3];
    struct weft_flow *flow;
    struct weft_map values;         /* by value */
    struct weft_point **resumed_at; /* by block index */
    LLVMValueRef *live_mark;        /* by block index: the last value found live on entry */
    struct weft_list slots;
};

static bool find_strides(struct search *s, struct weft_live_value *live)
{
    LLVMTypeRef type = LLVMTypeOf(live->value);
    if (weft_is_uniform(s->group, live->value))
        return true;
    if (type != s->b->i32 && type != s->b->i64 && !weft_is_pointer(type))
        return false;
    bool exact = true;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (!s->axes[axis])
            s->axes[axis] = weft_shapes_in_group(s->group->request.subject, axis);
        struct weft_shape shape = weft_shape_of(s->axes[axis], live->value);
        if (axis == 0 && shape.kind <= WEFT_LIKELY)
            live->likely_stride = shape.stride;
        if (shape.kind > WEFT_MODULAR)
            return false;
        exact &= shape.kind <= WEFT_EXACT;
        live->strides[axis] = shape.stride;
    }
    live->is_exact = exact;
    return true;
}

static struct weft_live_value *classify(struct search *s, LLVMValueRef value, unsigned depth);

static bool is_cheap_to_recompute(struct search *s, struct weft_live_value *live, unsigned depth)
{
    LLVMValueRef value = live->value;
    if (depth > WEFT_DEAREST_RECOMPUTED || LLVMIsAPHINode(value) || weft_llvm_may_read(value) ||
        !weft_llvm_is_speculatable(value) ||
        (LLVMIsACallInst(value) && !LLVMIsAIntrinsicInst(value)))
        return false;
    /* An index takes half the room of a pointer, and keeps the pointer's origin known. */
    int loads_allowed =
        LLVMIsAGetElementPtrInst(value) || LLVMIsASExtInst(value) || LLVMIsAZExtInst(value);
    live->cost = 1;
    for (unsigned i = 0; i < weft_operand_count(value); i++) {
        if (!LLVMIsAInstruction(LLVMGetOperand(value, i)))
            continue;
        const struct weft_live_value *operand = classify(s, LLVMGetOperand(value, i), depth + 1);
        live->cost += operand->cost;
        loads_allowed -= operand->keeping == WEFT_PER_ITEM;
    }
    return loads_allowed >= 0 && live->cost <= WEFT_DEAREST_RECOMPUTED;
}

static struct weft_live_value *classify(struct search *s, LLVMValueRef value, unsigned depth)
{
    struct weft_live_value *live = weft_map_get(&s->values, value);
    if (live)
        return live;
    live = WEFT_NEW(struct weft_live_value, 1);
    *live = (struct weft_live_value){.value = value};
    weft_map_put(&s->values, value, live);
    if (is_cheap_to_recompute(s, live, depth))
        return live;
    live->keeping = find_strides(s, live) ? WEFT_SHARED : WEFT_PER_ITEM;
    live->cost = live->keeping == WEFT_SHARED ? 1 : WEFT_COST_OF_RESTORING;
    return live;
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
        const struct weft_live_value *dependent = weft_map_get(&s->values, user);
        for (size_t i = 0;
             dependent && dependent->keeping == WEFT_RECOMPUTED && i < dependent->points.count; i++)
            weft_list_add(
                work, weft_flow_block(s->flow,
                                      ((struct weft_point *)dependent->points.items[i])->resume));
    }
}

/* Walks up from the uses to the definition. */
static struct weft_live_value *find_live_points(struct search *s, LLVMValueRef value,
                                                struct weft_list *work)
{
    const struct weft_block *home = weft_block_of(s->flow, value);
    struct weft_live_value *live = NULL;
    add_blocks_of_uses(s, value, work);
    while (work->count) {
        const struct weft_block *block = work->items[--work->count];
        if (!block || block == home || s->live_mark[block->index] == value)
            continue;
        s->live_mark[block->index] = value;
        struct weft_point *point = s->resumed_at[block->index];
        if (point) {
            live = classify(s, value, 0);
            weft_list_add(&live->points, point);
            weft_list_add(&point->live, live);
        }
        for (size_t i = 0; i < block->predecessors.count; i++)
            weft_list_add(work, block->predecessors.items[i]);
    }
    return live;
}

static bool is_free_for(const struct weft_item_slot *slot, const struct weft_live_value *live,
                        uint64_t size)
{
    for (size_t i = 0; slot && i < live->points.count; i++)
        if (weft_map_get(&slot->points, live->points.items[i]))
            return false;
    return slot && slot->size == size;
}

/* A phi that shares its operand's slot needs no copying. */
static struct weft_item_slot *find_slot(const struct search *s, const struct weft_live_value *live,
                                        uint64_t size)
{
    struct weft_list related = weft_users(live->value);
    for (unsigned i = 0; LLVMIsAPHINode(live->value) && i < LLVMCountIncoming(live->value); i++)
        weft_list_add(&related, LLVMGetIncomingValue(live->value, i));
    for (size_t i = related.count; i-- > 0;) {
        const struct weft_live_value *other = weft_map_get(&s->values, related.items[i]);
        if (other && is_free_for(other->slot, live, size))
            return other->slot;
    }
    for (size_t i = 0; i < s->slots.count; i++)
        if (is_free_for(s->slots.items[i], live, size))
            return s->slots.items[i];
    return NULL;
}

struct weft_shared_slot *weft_new_shared_slot(struct weft_regions *regions,
                                              const struct weft_builder *b, LLVMTypeRef type)
{
    struct weft_shared_slot *slot = WEFT_NEW(struct weft_shared_slot, 1);
    *slot = (struct weft_shared_slot){
        type, weft_reserve(&regions->shared_bytes, weft_size_of(b, type), 8)};
    return slot;
}

/* A mask is saved as a lane of its own. A stride that is exact stays so by way of 64 bits. */
LLVMTypeRef weft_saved_type(const struct weft_builder *b, const struct weft_live_value *live,
                            enum weft_keeping keeping)
{
    LLVMTypeRef type = LLVMTypeOf(live->value);
    if (type == b->i32 && keeping == WEFT_SHARED && live->is_exact)
        return b->i64;
    return type == b->i1 ? b->i32 : type;
}

static void give_item_slot(struct search *s, struct weft_live_value *live)
{
    uint64_t size = weft_size_of(s->b, weft_saved_type(s->b, live, WEFT_PER_ITEM));
    live->slot = find_slot(s, live, size);
    if (live->slot)
        return;
    weft_list_add(&s->slots, live->slot = WEFT_NEW(struct weft_item_slot, 1));
    *live->slot = (struct weft_item_slot){
        .offset = weft_reserve(&s->regions->memory.item_bytes, size, size < 8 ? 4 : 8),
        .size = size};
}

static void give_room(struct search *s, struct weft_live_value *live)
{
    for (size_t i = 0; i < live->points.count; i++) {
        struct weft_point *point = live->points.items[i];
        enum weft_keeping keeping = weft_keeping_at(point, live);
        if (keeping == WEFT_PER_ITEM) {
            if (!live->slot)
                give_item_slot(s, live);
            weft_map_mark(&live->slot->points, point);
        } else if (keeping == WEFT_SHARED) {
            struct weft_shared_slot *slot =
                weft_new_shared_slot(s->regions, s->b, weft_saved_type(s->b, live, keeping));
            weft_map_put(&point->shared, live, slot);
            weft_list_add(&point->region->reads, slot);
        }
    }
}

void weft_find_live_values(struct weft_regions *regions, const struct weft_builder *b,
                           const struct weft_shapes *group, struct weft_point *points)
{
    struct weft_flow *flow = group->request.subject.flow;
    struct search s = {
        .regions = regions,
        .b = b,
        .group = group,
        .flow = flow,
        .resumed_at = WEFT_NEW(struct weft_point *, flow->block_count),
        .live_mark = WEFT_NEW(LLVMValueRef, flow->block_count),
    };
    for (size_t i = 1; i < regions->count; i++)
        s.resumed_at[weft_flow_block(flow, points[i].resume)->index] = &points[i];
    /* Users come first, because one that is recomputed needs its operands wherever it is live. */
    struct weft_list work = {0};
    for (size_t i = flow->block_count; i-- > 0;) {
        for (LLVMValueRef value = LLVMGetLastInstruction(flow->blocks[i]->ref); value;
             value = LLVMGetPreviousInstruction(value)) {
            struct weft_live_value *live = find_live_points(&s, value, &work);
            if (live)
                give_room(&s, live);
        }
    }
}
