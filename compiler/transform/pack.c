/* Has the first row of a group copy what analysis/packing.h finds into a table, before a barrier.
 * Needs: __local variables not yet placed, and groups that are not merged. */
#include "compiler/analysis/packing.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/offset.h"
#include "compiler/lower/lower.h"
#include "compiler/target/tuning.h"
#include "compiler/transform/counters.h"
#include "compiler/transform/transform.h"

#include <stdlib.h>

struct packer {
    const struct weft_builder *b;
    const struct weft_flow *flow;
    const struct weft_iteration_space *space;
    const struct weft_loop *loop;
    struct weft_list loads;
    LLVMValueRef table;
    int64_t *starts, iteration_bytes; /* of each load's part of an iteration, and of all */
};

static LLVMValueRef local_id(const struct packer *p, unsigned axis)
{
    unsigned dimension = axis < 2 ? axis ^ p->space->run : axis;
    return LLVMGetParam(p->flow->function, WEFT_IN_LOCAL_ID + dimension);
}

static unsigned count_parts(LLVMValueRef load)
{
    return weft_is_vector(LLVMTypeOf(load)) ? LLVMGetVectorSize(LLVMTypeOf(load)) : 1;
}

static LLVMValueRef place_of(const struct packer *p, size_t load, unsigned part,
                             LLVMValueRef iteration)
{
    const struct weft_builder *b = p->b;
    int64_t size = (int64_t)weft_size_of(b, weft_element_type(LLVMTypeOf(p->loads.items[load])));
    LLVMValueRef offset =
        weft_binary(b, LLVMAdd, weft_binary_constant(b, LLVMMul, iteration, p->iteration_bytes),
                    weft_binary_constant(b, LLVMMul, local_id(p, 0), size));
    return weft_advance_by(b, LLVMBuildGEP2(b->ir, b->i8, p->table, &offset, 1, ""),
                           p->starts[load] + part * size * p->space->group[0]);
}

/* Builds what a value is in some iteration. */
static LLVMValueRef compute(const struct packer *p, LLVMValueRef value, LLVMValueRef iteration,
                            struct weft_map *built)
{
    LLVMValueRef copy = weft_map_get(built, value);
    if (copy || !weft_is_in_loop(p->flow, p->loop, value))
        return copy ? copy : value;
    if (LLVMIsAPHINode(value)) {
        copy = weft_counter_at(p->b, p->flow, p->loop, value, iteration);
    } else {
        copy = LLVMInstructionClone(value);
        for (unsigned i = 0; i < weft_operand_count(value); i++)
            LLVMSetOperand(copy, i, compute(p, LLVMGetOperand(value, i), iteration, built));
        LLVMInsertIntoBuilder(p->b->ir, copy);
    }
    weft_map_put(built, value, copy);
    return copy;
}

static bool are_near(LLVMValueRef first, LLVMValueRef second)
{
    struct weft_split_address a = weft_split_off_offset(weft_address_of(first)),
                              b = weft_split_off_offset(weft_address_of(second));
    return weft_same_base(&a, &b) && llabs(a.offset - b.offset) < 2L * WEFT_CACHE_LINE;
}

/* One loop for the loads that share cache lines with the first. More lines might not stay cached.
 */
static void fill_from(const struct packer *p, size_t first, bool *filled)
{
    const struct weft_builder *b = p->b;
    struct weft_counted_loop iterations = weft_begin_loop(b, weft_integer(b->i32, 0), "pack");
    struct weft_map built = {0};
    for (size_t i = first; i < p->loads.count; i++) {
        if (filled[i] || (i != first && !are_near(p->loads.items[first], p->loads.items[i])))
            continue;
        filled[i] = true;
        LLVMValueRef value = compute(p, p->loads.items[i], iterations.index, &built);
        for (unsigned k = 0; k < count_parts(value); k++)
            weft_tag_local_access(
                b, weft_store(b, weft_is_vector(LLVMTypeOf(value)) ? weft_part(b, value, k) : value,
                              place_of(p, i, k, iterations.index), 1));
    }
    weft_end_loop(b, iterations, 1, weft_integer(b->i32, p->loop->trips));
}

static void fill_table(const struct packer *p)
{
    const struct weft_builder *b = p->b;
    LLVMBasicBlockRef preheader = p->loop->header->dominator->ref;
    LLVMBasicBlockRef filled = weft_llvm_split_block(LLVMGetBasicBlockTerminator(preheader));
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(preheader));
    weft_build_in(b, preheader);
    LLVMBasicBlockRef fills = weft_new_block(b, "");
    LLVMValueRef row = weft_binary(b, LLVMOr, local_id(p, 1), local_id(p, 2));
    LLVMBuildCondBr(b->ir, weft_compare_constant(b, LLVMIntEQ, row, 0), fills, filled);
    weft_build_in(b, fills);
    bool *done = WEFT_NEW(bool, p->loads.count);
    for (size_t i = 0; i < p->loads.count; i++)
        if (!done[i])
            fill_from(p, i, done);
    LLVMBuildBr(b->ir, filled);
    weft_build_at_start(b, filled);
    weft_build_sync(b, WEFT_BARRIER);
}

static void read_table(const struct packer *p)
{
    const struct weft_builder *b = p->b;
    LLVMValueRef iteration = weft_count_iterations(b, p->loop);
    for (size_t i = 0; i < p->loads.count; i++) {
        LLVMValueRef load = p->loads.items[i];
        LLVMTypeRef type = LLVMTypeOf(load);
        LLVMValueRef value = LLVMGetPoison(type);
        weft_build_before(b, load);
        for (unsigned k = 0; k < count_parts(load); k++) {
            LLVMValueRef part =
                weft_load(b, weft_element_type(type), place_of(p, i, k, iteration), 1);
            weft_tag_local_access(b, part);
            value = weft_is_vector(type) ? weft_with_part(b, value, k, part) : part;
        }
        LLVMReplaceAllUsesWith(load, value);
    }
}

static void pack_loop(struct packer p, const struct weft_map *packable)
{
    for (size_t i = 0; i < p.loop->blocks.count; i++)
        WEFT_EACH_INSTRUCTION (load, ((struct weft_block *)p.loop->blocks.items[i])->ref)
            if (weft_map_get(packable, load))
                weft_list_add(&p.loads, load);
    if (!p.loads.count)
        return;
    p.starts = WEFT_NEW(int64_t, p.loads.count);
    for (size_t i = 0; i < p.loads.count; i++) {
        p.starts[i] = p.iteration_bytes;
        p.iteration_bytes +=
            (int64_t)weft_size_of(p.b, LLVMTypeOf(p.loads.items[i])) * p.space->group[0];
    }
    p.table = weft_new_local_variable(p.b, p.iteration_bytes * p.loop->trips);
    read_table(&p);
    fill_table(&p);
}

void weft_pack_loads(const struct weft_machine *machine, struct weft_subject body)
{
    const struct weft_map *packable = weft_find_packable_loads(body);
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(body.flow->function));
    for (size_t i = 1; i < body.flow->loops.count; i++)
        pack_loop((struct packer){&b, body.flow, body.space, .loop = body.flow->loops.items[i]},
                  packable);
    weft_builder_close(&b);
    weft_run_passes(machine, body.flow->function, "instsimplify,early-cse,adce");
    weft_canonicalise(machine, body.flow->function);
}
