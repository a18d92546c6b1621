/* Makes a region of each loop of analysis/iterations.h, with a position for each iteration. The
 * region stores what it would add to each sum in a table. A second loop adds those up in the old
 * order, so the bits stay the same.
 * Needs: groups of one work-item, and __local variables not yet placed. */
#include "compiler/analysis/iterations.h"
#include "compiler/bridge/utilities.h"
#include "compiler/lower/lower.h"
#include "compiler/transform/counters.h"
#include "compiler/transform/transform.h"

struct spreader {
    const struct weft_builder *b;
    const struct weft_flow *flow;
    const struct weft_loop *loop;
    LLVMValueRef position;
    LLVMBasicBlockRef adding; /* the second loop */
    LLVMValueRef iteration;   /* its counter */
};

/* With this operand the operation leaves a sum as it is, a zero of either sign too, unless
 * denormals are flushed. */
static LLVMValueRef neutral(LLVMValueRef operation, unsigned operand)
{
    LLVMTypeRef type = LLVMTypeOf(operation);
    bool is_negative =
        weft_opcode(operation) == LLVMFAdd || (LLVMIsACallInst(operation) && operand == 0);
    return is_negative ? LLVMConstReal(type, -0.0) : LLVMConstNull(type);
}

static void put(const struct spreader *s, LLVMValueRef table, LLVMValueRef value)
{
    LLVMValueRef position = s->position;
    LLVMValueRef address = LLVMBuildGEP2(s->b->ir, LLVMTypeOf(value), table, &position, 1, "");
    weft_tag_local_access(s->b, weft_store(s->b, value, address, 1));
}

/* Returns the operand as the second loop reads it. */
static LLVMValueRef pass_on(const struct spreader *s, const struct weft_addition *addition,
                            unsigned operand)
{
    const struct weft_builder *b = s->b;
    LLVMValueRef value = LLVMGetOperand(addition->operation, operand), iteration = s->iteration;
    LLVMValueRef nothing = neutral(addition->operation, operand);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef table = weft_new_local_variable(b, weft_size_of(b, type) * s->loop->trips);
    if (LLVMGetInstructionParent(addition->operation) != s->loop->header->ref) {
        weft_build_at_start(b, s->loop->header->ref);
        put(s, table, nothing);
    }
    weft_build_before(b, addition->select ? addition->select : addition->operation);
    if (addition->select) {
        bool if_true = LLVMGetOperand(addition->select, 1) == addition->operation;
        value = weft_select(b, LLVMGetOperand(addition->select, 0), if_true ? value : nothing,
                            if_true ? nothing : value);
    }
    put(s, table, value);
    weft_build_in(b, s->adding);
    value = weft_load(b, type, LLVMBuildGEP2(b->ir, type, table, &iteration, 1, ""), 1);
    weft_tag_local_access(b, value);
    return value;
}

static void add_up(const struct spreader *s, const struct weft_sum *sum, LLVMBasicBlockRef before)
{
    const struct weft_builder *b = s->b;
    weft_build_before(b, s->iteration);
    LLVMValueRef phi = LLVMBuildPhi(b->ir, LLVMTypeOf(sum->phi), ""), total = phi;
    for (size_t i = 0; i < sum->additions.count; i++) {
        const struct weft_addition *addition = sum->additions.items[i];
        LLVMValueRef copy = LLVMInstructionClone(addition->operation);
        for (unsigned k = 0; k < weft_operand_count(copy); k++)
            LLVMSetOperand(copy, k, k == addition->sum ? total : pass_on(s, addition, k));
        LLVMInsertIntoBuilder(b->ir, total = copy);
    }
    LLVMAddIncoming(phi, (LLVMValueRef[]){weft_first_value(s->loop, sum->phi), total},
                    (LLVMBasicBlockRef[]){before, s->adding}, 2);
    LLVMValueRef last = weft_phi_value_from(sum->phi, weft_loop_latch(s->loop)->ref);
    WEFT_EACH_PHI (result, ((struct weft_block *)s->loop->exits.items[0])->ref)
        if (LLVMGetIncomingValue(result, 0) == last)
            LLVMSetOperand(result, 0, total);
}

static void spread(struct spreader s, const struct weft_parallel_loop *parallel)
{
    const struct weft_builder *b = s.b;
    const struct weft_loop *loop = s.loop;
    LLVMBasicBlockRef latch = weft_loop_latch(loop)->ref,
                      exit = ((struct weft_block *)loop->exits.items[0])->ref;
    weft_build_in(b, latch);
    LLVMBasicBlockRef joined = weft_new_block(b, "joined");
    weft_build_in(b, joined);
    weft_build_sync(b, WEFT_BARRIER);
    struct weft_counted_loop adding = weft_begin_loop(b, weft_integer(b->i32, 0), "add");
    s.adding = adding.header;
    s.iteration = adding.index;
    for (size_t i = 0; i < parallel->sums.count; i++)
        add_up(&s, parallel->sums.items[i], joined);
    weft_build_in(b, s.adding);
    weft_end_loop(b, adding, 1, weft_integer(b->i32, loop->trips));
    LLVMBuildBr(b->ir, exit);
    for (LLVMValueRef phi; LLVMIsAPHINode(phi = LLVMGetFirstInstruction(exit));)
        weft_replace(phi, LLVMGetIncomingValue(phi, 0));

    /* The old sums are left with no use. */
    for (LLVMValueRef phi; LLVMIsAPHINode(phi = LLVMGetFirstInstruction(loop->header->ref));) {
        weft_build_at_start(b, loop->header->ref);
        LLVMValueRef value = weft_counter_at(b, s.flow, loop, phi, s.position);
        weft_replace(phi, value ? value : LLVMConstNull(LLVMTypeOf(phi)));
    }
    weft_build_at_start(b, loop->header->ref);
    weft_set_note(weft_build_sync(b, WEFT_BARRIER), WEFT_POSITIONS, loop->trips);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(latch));
    weft_build_in(b, latch);
    LLVMBuildBr(b->ir, joined);
}

void weft_spread_iterations(const struct weft_machine *machine, LLVMValueRef body)
{
    const struct weft_flow *flow = weft_find_flow(body, true);
    struct weft_list loops = {0};
    for (size_t i = 1; i < flow->loops.count; i++)
        weft_list_add(&loops, (void *)weft_as_parallel_loop(flow, flow->loops.items[i]));
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(body));
    for (size_t i = 0; i < loops.count; i++) {
        const struct weft_parallel_loop *parallel = loops.items[i];
        if (parallel)
            spread((struct spreader){&b, flow, parallel->loop,
                                     .position = LLVMGetParam(body, WEFT_IN_POSITION)},
                   parallel);
    }
    weft_builder_close(&b);
    weft_run_passes(machine, body, "instsimplify,adce");
    weft_canonicalise(machine, body);
}
