/* Puts in the known integers of a structure that is passed by value, as C++ kernels get their sizes
 * and strides. Only loads are replaced: stores would make each work-item keep a copy.
 * Needs: calls inlined and variables split, so that loads are seen to come from the argument. */
#include "compiler/lower/fields.h"

#include "compiler/bridge/utilities.h"
#include "compiler/ir/build.h"

struct place {
    LLVMValueRef address;
    bool is_fixed;
    int64_t offset;
};

static void add_place(struct weft_list *places, struct place place)
{
    struct place *kept = WEFT_NEW(struct place, 1);
    *kept = place;
    weft_list_add(places, kept);
}

/* Lists the addresses that come from the structure's. False if anything might write to it. */
static bool find_places(LLVMValueRef structure, struct weft_list *places)
{
    add_place(places, (struct place){structure, true, 0});
    for (size_t i = 0; i < places->count; i++) {
        const struct place *from = places->items[i];
        WEFT_EACH_USE (use, from->address) {
            LLVMValueRef user = LLVMGetUser(use);
            struct weft_llvm_offset added = {0};
            if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user)) {
                bool is_fixed = LLVMIsAAddrSpaceCastInst(user) ||
                                (weft_llvm_gep_offset(user, &added) && !added.count);
                add_place(places,
                          (struct place){user, from->is_fixed && is_fixed,
                                         (int64_t)((uint64_t)from->offset + added.constant)});
            } else if (LLVMIsAMemCpyInst(user) ? LLVMGetOperand(user, 0) == from->address
                                               : !LLVMIsALoadInst(user)) {
                return false;
            }
        }
    }
    return true;
}

static void replace_loads(const struct place *place, const struct weft_argument_fact *fact)
{
    struct weft_list users = weft_users(place->address);
    for (size_t i = 0; i < users.count; i++) {
        LLVMValueRef load = users.items[i];
        LLVMTypeRef type = LLVMTypeOf(load);
        if (LLVMIsALoadInst(load) && LLVMGetTypeKind(type) == LLVMIntegerTypeKind &&
            LLVMGetIntTypeWidth(type) == 8U * fact->size)
            weft_replace(load, weft_integer(type, fact->value));
    }
}

void weft_bind_fields(const struct weft_facts *facts, unsigned index, LLVMValueRef structure)
{
    struct weft_list places = {0};
    if (!facts->argument_count || !find_places(structure, &places))
        return;
    for (size_t i = 0; i < places.count; i++) {
        const struct place *place = places.items[i];
        for (uint64_t n = 0; n < facts->argument_count && place->is_fixed; n++)
            if (facts->arguments[n].index == index && facts->arguments[n].offset == place->offset)
                replace_loads(place, &facts->arguments[n]);
    }
}
