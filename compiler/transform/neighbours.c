/* Makes one vector access of an item's scattered accesses to neighbouring elements, such as a
 * struct's. Loads move up to the first of their group and stores down to the last, within a block
 * and never past an access that may overlap. */
#include "compiler/analysis/walks.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/lanes.h"
#include "compiler/ir/offset.h"
#include "compiler/ir/origin.h"
#include "compiler/target/tuning.h"
#include "compiler/transform/transform.h"

struct access {
    LLVMValueRef instruction; /* null once it has been replaced */
    struct weft_origin origin;
    struct weft_split_address place;
    int64_t size;
    bool groupable;
};

static bool may_overlap(const struct weft_job *job, const struct access *a, const struct access *b)
{
    if (!a->size || !b->size)
        return true;
    if (weft_same_base(&a->place, &b->place))
        return (uint32_t)((uint64_t)a->place.offset - (uint64_t)b->place.offset + a->size - 1) <
               a->size + b->size - 1;
    if (a->origin.space != b->origin.space)
        return a->origin.space == WEFT_GENERIC || b->origin.space == WEFT_GENERIC;
    return !weft_knows(job, WEFT_FACT_DISJOINT_BUFFERS) || a->origin.space != WEFT_GLOBAL ||
           !a->origin.object || !b->origin.object || a->origin.object == b->origin.object ||
           !LLVMIsAArgument(a->origin.object) || !LLVMIsAArgument(b->origin.object);
}

static struct access *describe(const struct weft_builder *b, const struct weft_shapes *along,
                               LLVMValueRef instruction)
{
    struct access *a = WEFT_NEW(struct access, 1);
    a->instruction = instruction;
    if (!weft_is_plain_access(instruction))
        return a;
    LLVMTypeRef type = weft_accessed_type(instruction);
    a->origin = weft_origin_of(weft_address_of(instruction));
    a->size = (int64_t)weft_size_of(b, type);
    a->groupable = !weft_part_count(type) && !weft_is_pointer(type) && a->size <= 8 &&
                   LLVMSizeOfTypeInBits(b->layout, type) == 8 * (uint64_t)a->size &&
                   weft_is_scattered(along, instruction);
    a->place = weft_split_off_offset(weft_address_of(instruction));
    return a;
}

struct group {
    struct access *anchor;                        /* the first load or the last store */
    struct access *members[2 * WEFT_PIECE_BYTES]; /* by offset; the anchor is at WEFT_PIECE_BYTES */
};

static bool conflict(const struct weft_job *job, const struct access *moved,
                     const struct access *passed)
{
    return passed->instruction &&
           (weft_llvm_may_write(moved->instruction) || weft_llvm_may_write(passed->instruction)) &&
           may_overlap(job, moved, passed);
}

/* `step` leads from the anchor to the accesses that would move to it. */
static void find_members(const struct weft_job *job, const struct weft_list *all, size_t at,
                         int step, struct group *g)
{
    for (size_t k = at + step, n = 0; k < all->count && n < WEFT_FURTHEST_MOVE; k += step, n++) {
        struct access *other = all->items[k];
        int64_t distance =
                    (int64_t)((uint64_t)other->place.offset - (uint64_t)g->anchor->place.offset),
                size = g->anchor->size;
        if (!other->groupable || other->size != size ||
            weft_opcode(other->instruction) != weft_opcode(g->anchor->instruction) ||
            !weft_same_base(&other->place, &g->anchor->place) || distance <= -WEFT_PIECE_BYTES ||
            distance >= WEFT_PIECE_BYTES || distance % size)
            continue;
        bool free = true;
        for (size_t between = at; free && between != k; between += step)
            free = !conflict(job, other, all->items[between]);
        if (free && !g->members[WEFT_PIECE_BYTES + distance / size])
            g->members[WEFT_PIECE_BYTES + distance / size] = other;
    }
}

static void merge(const struct weft_builder *b, struct access *anchor, struct access **members,
                  unsigned count)
{
    LLVMValueRef position = anchor->instruction;
    LLVMTypeRef element = weft_accessed_type(position);
    LLVMValueRef vector = LLVMGetPoison(LLVMVectorType(element, count)), merged;
    weft_build_before(b, position);
    LLVMValueRef distance = weft_integer(b->i64, members[0]->place.offset - anchor->place.offset);
    LLVMValueRef address =
        LLVMBuildInBoundsGEP2(b->ir, b->i8, weft_address_of(position), &distance, 1, "");
    if (LLVMIsALoadInst(position)) {
        merged = weft_load(b, LLVMTypeOf(vector), address, 1);
        for (unsigned i = 0; i < count; i++)
            LLVMReplaceAllUsesWith(members[i]->instruction,
                                   LLVMBuildBitCast(b->ir, weft_part(b, merged, i),
                                                    LLVMTypeOf(members[i]->instruction), ""));
    } else {
        for (unsigned i = 0; i < count; i++)
            vector = weft_with_part(
                b, vector, i,
                LLVMBuildBitCast(b->ir, LLVMGetOperand(members[i]->instruction, 0), element, ""));
        merged = weft_store(b, vector, address, 1);
    }
    weft_copy_alias_tag(position, merged);
    int64_t offset = members[0]->place.offset;
    for (unsigned i = 0; i < count; i++) {
        /* Kept until the end, since places name values by their addresses. */
        weft_tag(members[i]->instruction, "weft.merged");
        members[i]->instruction = NULL;
        members[i]->groupable = false;
    }
    *anchor = (struct access){
        merged, anchor->origin, {anchor->place.base, offset}, anchor->size * count, false};
}

static bool group_at(const struct weft_job *job, const struct weft_builder *b,
                     const struct weft_list *all, size_t at, bool loads)
{
    struct group g = {.anchor = all->items[at]};
    if (!g.anchor->groupable || loads != (LLVMIsALoadInst(g.anchor->instruction) != NULL))
        return false;
    g.members[WEFT_PIECE_BYTES] = g.anchor;
    find_members(job, all, at, loads ? 1 : -1, &g);
    unsigned first = WEFT_PIECE_BYTES, count = 1, most = WEFT_PIECE_BYTES / g.anchor->size;
    for (; count < most && g.members[first - 1]; count++)
        first--;
    while (count < most && g.members[first + count])
        count++;
    if (count > 1)
        merge(b, g.anchor, g.members + first, count);
    return count > 1;
}

void weft_merge_neighbours(const struct weft_job *job, const struct weft_shapes *along)
{
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    bool changed = false;
    LLVMValueRef function = along->request.subject.flow->function;
    struct weft_list blocks = {0};
    WEFT_EACH_BLOCK (block, function) {
        struct weft_list *all = WEFT_NEW(struct weft_list, 1);
        weft_list_add(&blocks, all);
        WEFT_EACH_INSTRUCTION (instruction, block)
            if ((weft_llvm_may_read(instruction) || weft_llvm_may_write(instruction)) &&
                !weft_is_hint(instruction))
                weft_list_add(all, describe(&b, along, instruction));
    }
    for (size_t k = 0; k < blocks.count; k++) {
        const struct weft_list *all = blocks.items[k];
        for (size_t i = 0; i < all->count; i++)
            changed |= group_at(job, &b, all, i, true);
        for (size_t i = all->count; i-- > 0;)
            changed |= group_at(job, &b, all, i, false);
    }
    struct weft_list instructions = changed ? weft_instructions(function) : (struct weft_list){0};
    for (size_t i = 0; i < instructions.count; i++)
        if (weft_is_tagged(instructions.items[i], "weft.merged"))
            LLVMInstructionEraseFromParent(instructions.items[i]);
    weft_builder_close(&b);
}
