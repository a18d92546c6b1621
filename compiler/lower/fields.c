/* Replaces the loads from an argument that is a structure passed by value, or an image.
 * Needs: calls inlined and variables split, so that loads are seen to come from the argument. */
#include "compiler/lower/fields.h"

#include "abi/image.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/anchor.h"
#include "compiler/ir/origin.h"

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
    bool is_only_read = true;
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
            } else {
                is_only_read &= LLVMIsAMemCpyInst(user) ? LLVMGetOperand(user, 0) != from->address
                                                        : LLVMIsALoadInst(user) != NULL;
            }
        }
    }
    return is_only_read;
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

/* Only loads are replaced: stores would make each work-item keep a copy. */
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

static LLVMValueRef load_field(const struct weft_builder *b, LLVMValueRef image, int64_t offset,
                               LLVMTypeRef type)
{
    LLVMValueRef field = weft_load(b, type, weft_advance_by(b, image, offset), 1);
    weft_tag(field, WEFT_INVARIANT);
    return field;
}

/* The library turns the address from an integer into a pointer, which would hide its origin. */
static void replace_pixels(LLVMValueRef load, LLVMValueRef pixels)
{
    struct weft_list users = weft_users(load);
    for (size_t i = 0; i < users.count; i++)
        if (LLVMIsAIntToPtrInst(users.items[i]) && LLVMTypeOf(users.items[i]) == LLVMTypeOf(pixels))
            weft_replace(users.items[i], pixels);
}

void weft_hoist_descriptor(const struct weft_builder *b, LLVMValueRef image, bool is_small)
{
    struct weft_list places = {0};
    find_places(image, &places);
    LLVMValueRef fields[sizeof(struct weft_image_descriptor)] = {0};
    const int64_t of_pixels = offsetof(struct weft_image_descriptor, pixels);
    LLVMValueRef pixels =
        load_field(b, image, of_pixels, LLVMPointerTypeInContext(b->context, WEFT_GLOBAL));
    weft_declare_origin(pixels, WEFT_ORIGIN_PIXELS);
    if (is_small) {
        weft_declare_origin(pixels, WEFT_ORIGIN_SMALL);
        weft_tag(pixels, WEFT_ANCHOR);
    }
    for (size_t i = 0; i < places.count; i++) {
        const struct place *place = places.items[i];
        if (!place->is_fixed || (uint64_t)place->offset >= WEFT_COUNT(fields))
            continue;
        struct weft_list users = weft_users(place->address);
        for (size_t k = 0; k < users.count; k++) {
            LLVMValueRef load = users.items[k], *field = &fields[place->offset];
            if (!LLVMIsALoadInst(load) || weft_is_tagged(load, WEFT_INVARIANT))
                continue;
            if (place->offset == of_pixels)
                replace_pixels(load, pixels);
            if (!*field || LLVMTypeOf(*field) != LLVMTypeOf(load))
                *field = load_field(b, image, place->offset, LLVMTypeOf(load));
            weft_replace(load, *field);
        }
    }
}
