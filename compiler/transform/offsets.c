/* Rewrites addresses that have no exact stride as an anchor and a 32-bit offset (ir/anchor.h). Such
 * offsets take half the registers of pointers, and a stride that wraps in them is as good as exact.
 */
#include "compiler/ir/anchor.h"
#include "compiler/ir/origin.h"
#include "compiler/target/machine.h"
#include "compiler/transform/transform.h"

static bool needs_anchor(const struct weft_shapes *along, LLVMValueRef address)
{
    return address && weft_shape_of(along, address).kind > WEFT_EXACT &&
           weft_origin_of(address).small && !weft_has_small_offsets(along, address);
}

void weft_anchor_addresses(const struct weft_machine *machine, const struct weft_shapes *along)
{
    LLVMValueRef function = along->request.subject.flow->function;
    struct weft_list all = weft_instructions(function), accesses = {0};
    for (size_t i = 0; i < all.count; i++)
        if (needs_anchor(along, weft_address_of(all.items[i])))
            weft_list_add(&accesses, all.items[i]);
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(function));
    struct weft_map built = {0};
    for (size_t i = 0; i < accesses.count; i++) {
        LLVMValueRef access = accesses.items[i], address = weft_address_of(access);
        int64_t bytes;
        weft_build_before(&b, access);
        struct weft_anchored anchored =
            weft_anchor(&b, &built, weft_strip_short_offsets(address, &bytes));
        weft_build_before(&b, access);
        LLVMValueRef moved =
            weft_advance_by(&b, weft_advance(&b, anchored.anchor, anchored.offset), bytes);
        LLVMSetOperand(access, LLVMIsAStoreInst(access) != NULL,
                       LLVMBuildPointerCast(b.ir, moved, LLVMTypeOf(address), ""));
    }
    weft_builder_close(&b);
    if (accesses.count)
        weft_run_passes(machine, function, "adce,lcssa");
}
