/* Works out what a kernel's atomic operations order, and which plain reads belong with them. */
#include "compiler/sanitize/sanitizer.h"

enum { MOST_STEPS = 8 };

static bool is_exchange(LLVMValueRef instruction)
{
    return LLVMIsAAtomicCmpXchgInst(instruction) ||
           (LLVMIsAAtomicRMWInst(instruction) &&
            LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg);
}

static bool is_fence(LLVMValueRef instruction)
{
    return LLVMIsAFenceInst(instruction) || weft_calls_named(instruction, "mem_fence") ||
           weft_calls_named(instruction, "work_item_fence");
}

static bool is_used(LLVMValueRef value, int steps)
{
    WEFT_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        bool only_passes_on =
            LLVMIsACastInst(user) || LLVMIsAPHINode(user) || LLVMIsAExtractValueInst(user);
        if (!only_passes_on || !steps || is_used(user, steps - 1))
            return true;
    }
    return false;
}

static bool is_named(LLVMValueRef root)
{
    return LLVMIsAArgument(root) || LLVMIsAGlobalVariable(root);
}

struct exchanges {
    struct weft_map roots, blocks_before; /* both are sets */
    bool has_unnamed_root;
};

static void add_exchange(struct exchanges *exchanges, LLVMValueRef exchange,
                         struct weft_block *block)
{
    LLVMValueRef root = weft_root_of(weft_address_of(exchange));
    weft_map_mark(&exchanges->roots, root);
    exchanges->has_unnamed_root |= !is_named(root);
    struct weft_list work = {0};
    if (weft_map_mark(&exchanges->blocks_before, block))
        weft_list_add(&work, block);
    for (size_t i = 0; i < work.count; i++) {
        const struct weft_list *earlier = &((struct weft_block *)work.items[i])->predecessors;
        for (size_t k = 0; k < earlier->count; k++)
            if (weft_map_mark(&exchanges->blocks_before, earlier->items[k]))
                weft_list_add(&work, earlier->items[k]);
    }
}

/* OpenCL C 1.x has no atomic read, so its compare-and-swap loops start with a plain one, and its
 * flags are polled with a volatile one. */
static bool is_poll(const struct exchanges *exchanges, LLVMValueRef load,
                    const struct weft_block *block)
{
    LLVMValueRef root = weft_root_of(weft_address_of(load));
    return (exchanges->has_unnamed_root || !is_named(root) ||
            weft_map_get(&exchanges->roots, root)) &&
           (LLVMGetVolatile(load) || weft_map_get(&exchanges->blocks_before, block));
}

void weft_survey_atomics(struct weft_sanitizer *s, const struct weft_list *all)
{
    const struct weft_flow *flow = s->flow;
    struct exchanges exchanges = {0};
    bool has_exchange = false;
    for (size_t i = 0; i < all->count; i++) {
        LLVMValueRef instruction = all->items[i];
        s->has_fence |= is_fence(instruction);
        if (is_exchange(instruction)) {
            has_exchange = true;
            add_exchange(&exchanges, instruction, weft_block_of(flow, instruction));
        }
    }
    for (size_t i = 0; has_exchange && i < all->count; i++)
        if (LLVMIsALoadInst(all->items[i]) &&
            is_poll(&exchanges, all->items[i], weft_block_of(flow, all->items[i])))
            weft_map_mark(&s->polls, all->items[i]);
}

uint8_t weft_ordering_flags(const struct weft_sanitizer *s, LLVMValueRef access)
{
    if (!LLVMIsAtomic(access))
        return (weft_map_get(&s->polls, access) ? WEFT_SITE_POLLS : 0) |
               (LLVMIsALoadInst(access) && LLVMGetVolatile(access) ? WEFT_SITE_IS_VOLATILE : 0);
    uint8_t result = is_used(access, MOST_STEPS) ? WEFT_SITE_USES_RESULT : 0;
    /* OpenCL C 1.x has no orders, so its locks are made of exchanges, with or without fences. */
    if (!s->has_fence && !is_exchange(access) &&
        LLVMGetOrdering(access) == LLVMAtomicOrderingMonotonic)
        return result;
    if (LLVMIsALoadInst(access))
        return result | WEFT_SITE_ACQUIRES;
    /* A work-item that ignores the result cannot know who came before it. */
    return result | WEFT_SITE_RELEASES | (result ? WEFT_SITE_ACQUIRES : 0);
}
