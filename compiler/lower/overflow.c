/* Makes integer arithmetic wrap, by dropping the flags that turn overflow into poison. They stay in
 * two places, where strides and trip counts are worked out from them:
 * - on a value that feeds nothing but addresses, such as `i * n + j` in `a[i * n + j]`;
 * - on a counter that takes small steps towards a bound, which could overflow only on its way to
 *   tens of thousands of further iterations.
 * Needs: SSA form. */
#include "compiler/ir/flow.h"
#include "compiler/lower/defined.h"

enum { LONGEST_STEP = 1 << 16 };

/* The values that the program can tell from others, directly or through what they feed. */
struct search {
    struct weft_map visible;
    struct weft_list work;
};

static void see(struct search *search, LLVMValueRef value)
{
    if ((LLVMIsAInstruction(value) || LLVMIsAArgument(value) || LLVMIsAFunction(value)) &&
        weft_map_mark(&search->visible, value))
        weft_list_add(&search->work, value);
}

static bool calls_definition(LLVMValueRef value)
{
    LLVMValueRef callee = weft_callee(value);
    return callee && !LLVMIsDeclaration(callee) &&
           LLVMGetCalledFunctionType(value) == LLVMGlobalGetValueType(callee);
}

/* Whether an instruction hands an operand on, so that it is visible only if the result is. The
 * arithmetic is linear: no large operand gives a small result but by overflowing. */
static bool hands_on(LLVMValueRef instruction, unsigned operand)
{
    switch (weft_opcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMSExt:
    case LLVMZExt:
    case LLVMGetElementPtr:
    case LLVMAddrSpaceCast:
    case LLVMPHI: return true;
    case LLVMShl: return operand == 0;
    case LLVMSelect: return operand > 0;
    default: return false;
    }
}

static bool is_address_of(LLVMValueRef instruction, unsigned operand)
{
    if (LLVMIsAMemIntrinsic(instruction))
        return weft_is_pointer(LLVMTypeOf(LLVMGetOperand(instruction, operand)));
    return weft_address_of(instruction) && operand == (LLVMIsAStoreInst(instruction) ? 1 : 0);
}

static void see_direct_uses(struct search *search, LLVMValueRef instruction)
{
    if (calls_definition(instruction) || LLVMIsAReturnInst(instruction))
        return;
    for (unsigned i = 0; i < weft_operand_count(instruction); i++)
        if (!hands_on(instruction, i) && !is_address_of(instruction, i))
            see(search, LLVMGetOperand(instruction, i));
}

/* A function stands for its result. */
static void see_sources(struct search *search, LLVMValueRef value)
{
    if (LLVMIsAFunction(value)) {
        WEFT_EACH_BLOCK (block, value) {
            LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
            if (LLVMIsAReturnInst(last) && LLVMGetNumOperands(last))
                see(search, LLVMGetOperand(last, 0));
        }
    } else if (LLVMIsAArgument(value)) {
        unsigned index = weft_parameter_index(value);
        WEFT_EACH_USE (use, LLVMGetParamParent(value))
            if (calls_definition(LLVMGetUser(use)) &&
                weft_callee(LLVMGetUser(use)) == LLVMGetParamParent(value))
                see(search, LLVMGetOperand(LLVMGetUser(use), index));
    } else if (calls_definition(value)) {
        see(search, weft_callee(value));
    } else {
        for (unsigned i = 0; i < weft_operand_count(value); i++)
            if (hands_on(value, i))
                see(search, LLVMGetOperand(value, i));
    }
}

/* Whether the loop goes on only while `value` is below a bound, or for a fall, above one. */
static bool is_bounded(const struct weft_flow *flow, const struct weft_loop *loop,
                       LLVMValueRef value, bool rises)
{
    WEFT_EACH_USE (use, value) {
        LLVMValueRef test = LLVMGetUser(use);
        if (LLVMIsASExtInst(test) && is_bounded(flow, loop, test, rises))
            return true;
        const struct weft_block *block = LLVMIsAICmpInst(test) ? weft_block_of(flow, test) : NULL;
        LLVMValueRef branch = block ? LLVMGetBasicBlockTerminator(block->ref) : NULL;
        if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
            LLVMGetCondition(branch) != test ||
            (block != loop->header && block != weft_loop_latch(loop)))
            continue;
        bool stays = weft_loop_holds(loop, weft_flow_block(flow, LLVMGetSuccessor(branch, 0)));
        if (stays == weft_loop_holds(loop, weft_flow_block(flow, LLVMGetSuccessor(branch, 1))))
            continue;
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
        if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
            continue;
        bool is_less = predicate == LLVMIntSLT || predicate == LLVMIntSLE ||
                       predicate == LLVMIntULT || predicate == LLVMIntULE;
        bool is_below = is_less ^ (LLVMGetOperand(test, 0) != value) ^ !stays;
        if (is_below == rises)
            return true;
    }
    return false;
}

static bool is_bounded_counter(LLVMValueRef sum, const struct weft_flow **flow)
{
    LLVMOpcode opcode = weft_opcode(sum);
    int64_t step;
    if ((opcode != LLVMAdd && opcode != LLVMSub) || LLVMGetNUW(sum) ||
        !LLVMIsAPHINode(LLVMGetOperand(sum, 0)) ||
        !weft_constant_integer(LLVMGetOperand(sum, 1), &step) || step > LONGEST_STEP ||
        step < -LONGEST_STEP || LLVMGetIntTypeWidth(LLVMTypeOf(sum)) < 32)
        return false;
    if (!*flow)
        *flow = weft_find_flow(weft_function_of(sum), false);
    LLVMValueRef phi = LLVMGetOperand(sum, 0);
    const struct weft_block *header = weft_block_of(*flow, phi);
    if (!header || !header->loop->depth || header->loop->header != header ||
        weft_phi_value_from(phi, weft_loop_latch(header->loop)->ref) != sum)
        return false;
    bool rises = (step > 0) == (opcode == LLVMAdd);
    return is_bounded(*flow, header->loop, phi, rises) ||
           is_bounded(*flow, header->loop, sum, rises);
}

/* Tells whether the instruction had such a flag. */
static bool check_flags(LLVMValueRef instruction, bool drop)
{
#define FLAG(name) \
    (LLVMGet##name(instruction) && (drop ? LLVMSet##name(instruction, false) : (void)0, true))
    switch (weft_opcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc: return FLAG(NSW) + FLAG(NUW);
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMLShr:
    case LLVMAShr: return FLAG(Exact);
    case LLVMZExt:
    case LLVMUIToFP: return FLAG(NNeg);
    case LLVMOr: return FLAG(IsDisjoint);
    case LLVMICmp: return FLAG(ICmpSameSign);
    default: return false;
    }
#undef FLAG
}

struct weft_list weft_find_visible_overflow(LLVMModuleRef module)
{
    struct search search = {0};
    WEFT_EACH_FUNCTION (function, module)
        WEFT_EACH_BLOCK (block, function)
            WEFT_EACH_INSTRUCTION (instruction, block)
                see_direct_uses(&search, instruction);
    while (search.work.count)
        see_sources(&search, search.work.items[--search.work.count]);

    struct weft_list found = {0};
    WEFT_EACH_FUNCTION (function, module) {
        const struct weft_flow *flow = NULL;
        WEFT_EACH_BLOCK (block, function)
            WEFT_EACH_INSTRUCTION (instruction, block)
                if (check_flags(instruction, false) && weft_map_get(&search.visible, instruction) &&
                    !is_bounded_counter(instruction, &flow))
                    weft_list_add(&found, instruction);
    }
    return found;
}

void weft_wrap_overflow(LLVMModuleRef module)
{
    struct weft_list found = weft_find_visible_overflow(module);
    for (size_t i = 0; i < found.count; i++)
        check_flags(found.items[i], true);
}
