#include "compiler/analysis/aliasing.h"

#include "compiler/bridge/utilities.h"
#include "compiler/ir/origin.h"
#include "compiler/ir/sync.h"

static weft_objects objects_in_space(LLVMValueRef pointer)
{
    struct weft_origin origin = weft_origin_of(pointer);
    if (origin.space == WEFT_GENERIC)
        return origin.read_only ? 0 : WEFT_GLOBAL_OBJECTS | WEFT_LOCAL_OBJECTS;
    return origin.space == WEFT_GLOBAL  ? WEFT_GLOBAL_OBJECTS
           : origin.space == WEFT_LOCAL ? WEFT_LOCAL_OBJECTS
                                        : 0;
}

/* A tag names a type, whose parent is the address space's if it stands for one object. */
static LLVMValueRef tagged_object(LLVMValueRef access)
{
    LLVMValueRef tag = LLVMGetMetadata(access, weft_metadata_kind(access, "tbaa"));
    LLVMValueRef type = tag ? LLVMGetOperand(tag, 0) : NULL;
    return type && LLVMGetMDNodeNumOperands(LLVMGetOperand(type, 1)) > 1 ? type : NULL;
}

static weft_objects objects_of(LLVMValueRef access, struct weft_map *known)
{
    weft_objects space = objects_in_space(weft_address_of(access));
    LLVMValueRef object = tagged_object(access);
    if (!object)
        return space;
    weft_objects *bits = weft_map_get(known, object);
    if (!bits) {
        bits = WEFT_NEW(weft_objects, 1);
        *bits = (UINT64_C(1) << 32 | 1) << known->count % 32;
        weft_map_put(known, object, bits);
    }
    return space & *bits;
}

static struct weft_touched touched_in(LLVMValueRef function, struct weft_map *known)
{
    struct weft_touched *all = weft_map_get(known, function);
    if (all)
        return *all;
    weft_map_put(known, function, all = WEFT_NEW(struct weft_touched, 1));
    WEFT_EACH_BLOCK (block, function) {
        WEFT_EACH_INSTRUCTION (instruction, block) {
            struct weft_touched touched = weft_touched_by(instruction, known);
            all->read |= touched.read;
            all->written |= touched.written;
        }
    }
    return *all;
}

struct weft_touched weft_touched_by(LLVMValueRef instruction, struct weft_map *known)
{
    if (weft_is_tagged(instruction, WEFT_INVARIANT))
        return (struct weft_touched){0};
    if (weft_address_of(instruction)) {
        weft_objects objects = objects_of(instruction, known);
        return (struct weft_touched){LLVMIsAStoreInst(instruction) ? 0 : objects,
                                     LLVMIsALoadInst(instruction) ? 0 : objects};
    }
    if (LLVMIsAMemIntrinsic(instruction))
        return (struct weft_touched){
            LLVMIsAMemSetInst(instruction) ? 0 : objects_in_space(LLVMGetOperand(instruction, 1)),
            objects_in_space(LLVMGetOperand(instruction, 0))};
    /* Any other function that is only declared touches just the runtime's own memory. */
    LLVMValueRef callee = weft_callee(instruction);
    return callee ? touched_in(callee, known) : (struct weft_touched){0};
}

/* Code that control can pass through without meeting a barrier, as a union-find set. */
struct interval {
    struct interval *parent;
    weft_objects written;
};

static struct interval *root_of(struct interval *interval)
{
    while (interval->parent) {
        if (interval->parent->parent)
            interval->parent = interval->parent->parent;
        interval = interval->parent;
    }
    return interval;
}

static void join(struct interval *first, struct interval *second)
{
    first = root_of(first);
    second = root_of(second);
    if (first == second)
        return;
    second->parent = first;
    first->written |= second->written;
}

const struct weft_map *weft_find_racy_loads(const struct weft_flow *flow)
{
    struct interval *starts = WEFT_NEW(struct interval, flow->block_count);
    struct weft_map known = {0}, *racy = WEFT_NEW(struct weft_map, 1);
    struct weft_list loads = {0}, intervals = {0};
    weft_objects written = 0;
    for (size_t i = 0; i < flow->block_count; i++) {
        struct interval *interval = &starts[i];
        WEFT_EACH_INSTRUCTION (instruction, flow->blocks[i]->ref) {
            if (weft_sync_of(instruction) == WEFT_BARRIER)
                interval = WEFT_NEW(struct interval, 1);
            weft_objects objects = weft_touched_by(instruction, &known).written;
            root_of(interval)->written |= objects;
            written |= objects;
            if (weft_llvm_may_read(instruction)) {
                weft_list_add(&loads, instruction);
                weft_list_add(&intervals, interval);
            }
        }
        const struct weft_list *successors = &flow->blocks[i]->successors;
        for (size_t k = 0; k < successors->count; k++)
            join(interval, &starts[((struct weft_block *)successors->items[k])->index]);
    }
    /* A barrier does not hold back the stores of other groups. */
    for (size_t i = 0; i < loads.count; i++)
        if (weft_touched_by(loads.items[i], &known).read &
            (root_of(intervals.items[i])->written | (written & WEFT_GLOBAL_OBJECTS)))
            weft_map_mark(racy, loads.items[i]);
    return racy;
}
