/* Makes a store to some components of a vector touch only their bytes. Clang writes `p->y = v` as a
 * load of all of `*p`, a change, and a store of all, which would undo what another work-item stores
 * to `p->x` meanwhile. Private vectors stay whole, since no other work-item sees them.
 * Needs: program IR as Clang or the SPIR-V reader made it. */
#include "compiler/bridge/utilities.h"
#include "compiler/lower/defined.h"

enum { MOST_LANES = 32, LONGEST_CHAIN = 32, MOST_BETWEEN = 128 };

/* The vector that an instruction changes some lanes of, or null. Adds those to `changed`. */
static LLVMValueRef base_of(LLVMValueRef change, uint32_t *changed)
{
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(change));
    int64_t index;
    if (LLVMIsAInsertElementInst(change) &&
        weft_constant_integer(LLVMGetOperand(change, 2), &index) && (uint64_t)index < count) {
        *changed |= UINT32_C(1) << index;
        return LLVMGetOperand(change, 0);
    }
    if (!LLVMIsAShuffleVectorInst(change) ||
        LLVMTypeOf(LLVMGetOperand(change, 0)) != LLVMTypeOf(change))
        return NULL;
    /* An optimiser may have swapped the operands. */
    unsigned side =
        LLVMIsALoadInst(LLVMGetOperand(change, 1)) && !LLVMIsALoadInst(LLVMGetOperand(change, 0));
    for (unsigned i = 0; i < count; i++)
        *changed |= (uint32_t)(LLVMGetMaskValue(change, i) != (int)(side * count + i)) << i;
    return LLVMGetOperand(change, side);
}

/* Whether a value is what the store's memory still holds, as far as this work-item knows. */
static bool is_old_value(LLVMValueRef value, LLVMValueRef store)
{
    if (!LLVMIsALoadInst(value) || LLVMIsAtomic(value) ||
        weft_address_of(value) != weft_address_of(store))
        return false;
    LLVMValueRef at = LLVMGetNextInstruction(value);
    for (int steps = 0; at && steps < MOST_BETWEEN && !weft_llvm_may_write(at); steps++)
        at = LLVMGetNextInstruction(at);
    return at == store;
}

static unsigned alignment_at(LLVMValueRef store, uint64_t offset)
{
    uint64_t both = LLVMGetAlignment(store) | offset;
    return (unsigned)(both & -both);
}

static void store_at(const struct weft_builder *b, LLVMValueRef store, LLVMValueRef value,
                     LLVMValueRef index, unsigned alignment)
{
    LLVMValueRef address = LLVMBuildInBoundsGEP2(b->ir, weft_element_type(LLVMTypeOf(value)),
                                                 weft_address_of(store), &index, 1, "");
    LLVMSetVolatile(weft_store(b, value, address, alignment), LLVMGetVolatile(store));
}

/* Looks through the changes, so that the old value is left unused. */
static LLVMValueRef lane_of(const struct weft_builder *b, LLVMValueRef vector, unsigned lane)
{
    int64_t index;
    if (LLVMIsAInsertElementInst(vector) &&
        weft_constant_integer(LLVMGetOperand(vector, 2), &index))
        return index == lane ? LLVMGetOperand(vector, 1)
                             : lane_of(b, LLVMGetOperand(vector, 0), lane);
    if (!LLVMIsAShuffleVectorInst(vector) ||
        LLVMGetMaskValue(vector, lane) == LLVMGetUndefMaskElem())
        return weft_part(b, vector, lane);
    unsigned from = LLVMGetMaskValue(vector, lane);
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(vector, 0)));
    return lane_of(b, LLVMGetOperand(vector, from / count), from % count);
}

/* Neighbouring lanes go in one store. */
static void store_lanes(const struct weft_builder *b, LLVMValueRef store, uint64_t changed)
{
    LLVMValueRef vector = LLVMGetOperand(store, 0);
    LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(vector));
    weft_build_before(b, store);
    while (changed) {
        unsigned first = __builtin_ctzll(changed), count = __builtin_ctzll(~(changed >> first));
        LLVMValueRef run =
            count > 1 ? LLVMGetPoison(LLVMVectorType(element, count)) : lane_of(b, vector, first);
        for (unsigned i = 0; count > 1 && i < count; i++)
            run = weft_with_part(b, run, i, lane_of(b, vector, first + i));
        store_at(b, store, run, weft_integer(b->i64, first),
                 alignment_at(store, first * weft_size_of(b, element)));
        changed &= UINT64_MAX << (first + count);
    }
}

/* A subscript past the end stores nothing. */
static void store_by_subscript(const struct weft_builder *b, LLVMValueRef store)
{
    LLVMValueRef change = LLVMGetOperand(store, 0), value = LLVMGetOperand(change, 1);
    LLVMBasicBlockRef before = LLVMGetInstructionParent(store);
    LLVMBasicBlockRef after = weft_llvm_split_block(store);
    LLVMBasicBlockRef inside = LLVMInsertBasicBlockInContext(b->context, after, "");
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(before);
    weft_build_before(b, jump);
    LLVMValueRef index = weft_resize(b, LLVMGetOperand(change, 2), b->i64, false);
    LLVMBuildCondBr(
        b->ir, weft_compare_constant(b, LLVMIntULT, index, LLVMGetVectorSize(LLVMTypeOf(change))),
        inside, after);
    LLVMInstructionEraseFromParent(jump);
    LLVMPositionBuilderAtEnd(b->ir, inside);
    store_at(b, store, value, index, alignment_at(store, weft_size_of(b, LLVMTypeOf(value))));
    LLVMBuildBr(b->ir, after);
}

/* The chain ends at a load, which may be volatile and yet is none of the program's. */
static void erase_chain(LLVMValueRef store, LLVMValueRef old)
{
    LLVMValueRef value = LLVMGetOperand(store, 0);
    LLVMInstructionEraseFromParent(store);
    while (!LLVMGetFirstUse(value)) {
        uint32_t changed = 0;
        LLVMValueRef base = value == old                      ? NULL
                            : LLVMIsAInsertElementInst(value) ? LLVMGetOperand(value, 0)
                                                              : base_of(value, &changed);
        LLVMInstructionEraseFromParent(value);
        if (!base)
            return;
        value = base;
    }
}

static void narrow(const struct weft_builder *b, LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0), old = value;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!weft_is_vector(type) || LLVMGetVectorSize(type) > MOST_LANES || LLVMIsAtomic(store) ||
        LLVMSizeOfTypeInBits(b->layout, LLVMGetElementType(type)) % 8 ||
        LLVMGetPointerAddressSpace(LLVMTypeOf(weft_address_of(store))) == WEFT_PRIVATE)
        return;
    uint32_t changed = 0;
    for (int step = 0; step < LONGEST_CHAIN && old && !LLVMIsALoadInst(old); step++)
        old = base_of(old, &changed);
    if (changed && is_old_value(old, store)) {
        store_lanes(b, store, changed);
        erase_chain(store, old);
    } else if (LLVMIsAInsertElementInst(value) && is_old_value(LLVMGetOperand(value, 0), store)) {
        store_by_subscript(b, store);
        erase_chain(store, LLVMGetOperand(value, 0));
    }
}

void weft_narrow_component_stores(LLVMModuleRef module)
{
    struct weft_builder b;
    weft_builder_open(&b, module);
    WEFT_EACH_FUNCTION (function, module) {
        struct weft_list stores = {0};
        WEFT_EACH_BLOCK (block, function)
            WEFT_EACH_INSTRUCTION (instruction, block)
                if (LLVMIsAStoreInst(instruction))
                    weft_list_add(&stores, instruction);
        /* From the end, so that each split moves few instructions. */
        for (size_t i = stores.count; i-- > 0;)
            narrow(&b, stores.items[i]);
    }
    weft_builder_close(&b);
}
