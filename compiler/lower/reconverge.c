/* When some lanes of a sub-group yield, the others go on, as the holder of a lock must. Before
 * their next sub-group operation they wait, or it would take the missing lanes for inactive. */
#include "compiler/ir/flow.h"
#include "compiler/ir/sync.h"
#include "compiler/lower/lower.h"

#include <stdlib.h>
#include <string.h>

/* Those that the specification has all of a sub-group's work-items call. */
static bool is_collective(LLVMValueRef function)
{
    static const char *const stems[] = {"sub_group_reduce_", "sub_group_scan_"};
    static const char *const names[] = {"sub_group_all", "sub_group_any", "sub_group_broadcast"};
    if (!weft_name_starts(function, "_Z"))
        return false;
    char *name;
    size_t length = strtoul(weft_name(function) + strlen("_Z"), &name, 10);
    for (size_t i = 0; i < WEFT_COUNT(stems); i++)
        if (!strncmp(name, stems[i], strlen(stems[i])))
            return true;
    for (size_t i = 0; i < WEFT_COUNT(names); i++)
        if (length == strlen(names[i]) && !strncmp(name, names[i], length))
            return true;
    return false;
}

/* Needs: built-ins not yet linked, as afterwards all operations are made of the same parts. */
void weft_mark_collectives(LLVMModuleRef module)
{
    /* LLVM's encoding of memory(inaccessiblemem: readwrite), so that it hides no load or store. */
    enum { INACCESSIBLE_MEMORY = 3 << 2 };
    struct weft_builder b;
    weft_builder_open(&b, module);
    WEFT_EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function) || !is_collective(function))
            continue;
        WEFT_EACH_USE (use, function) {
            weft_build_before(&b, LLVMGetUser(use));
            LLVMValueRef marker = weft_callee(weft_build_marker(&b, WEFT_SUB_GROUP_COLLECTIVE));
            weft_add_attribute(marker, LLVMAttributeFunctionIndex, "memory", INACCESSIBLE_MEMORY);
            weft_add_attribute(marker, LLVMAttributeFunctionIndex, "willreturn", 0);
        }
    }
    weft_builder_close(&b);
}

/* Returns whether lanes that come to the block at different times may also leave it so. */
static bool reconverge_in(const struct weft_builder *b, const struct weft_block *block)
{
    bool has_tried = false;
    WEFT_EACH_INSTRUCTION (instruction, block->ref) {
        if (weft_sync_of(instruction) == WEFT_BARRIER)
            return false;
        bool needs_all = weft_calls(instruction, WEFT_SUB_GROUP_MARKER);
        if (!needs_all && (has_tried || !weft_is_sub_group_call(instruction)))
            continue;
        weft_build_before(b, instruction);
        weft_build_sync(b, needs_all ? WEFT_RECONVERGE : WEFT_TRY_RECONVERGE);
        if (needs_all)
            return false;
        has_tried = true;
    }
    return true;
}

static void follow_yields(LLVMValueRef body)
{
    const struct weft_flow *flow = weft_find_flow(body, false);
    struct weft_list parted = {0};
    struct weft_map seen = {0};
    for (size_t i = 0; i < flow->block_count; i++)
        if (weft_sync_of(LLVMGetFirstInstruction(flow->blocks[i]->ref)) == WEFT_YIELD)
            weft_list_add(&parted, flow->blocks[i]);
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(body));
    while (parted.count) {
        struct weft_block *block = parted.items[--parted.count];
        if (!weft_map_mark(&seen, block) || !reconverge_in(&b, block))
            continue;
        for (size_t i = 0; i < block->successors.count; i++)
            weft_list_add(&parted, block->successors.items[i]);
    }
    weft_builder_close(&b);
}

/* Needs: each yield at the start of a block. Guarantees: no collective's marker is left. */
void weft_add_reconvergence(LLVMValueRef body)
{
    if (!weft_uses_sub_groups(body))
        return;
    if (weft_has_sync(body, WEFT_YIELD))
        follow_yields(body);
    weft_erase_calls(body, WEFT_SUB_GROUP_COLLECTIVE);
}
