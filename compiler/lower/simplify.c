/* Optimises the code of one work-item. LLVM's passes are picked by hand: its standard pipeline
 * takes four times as long, and widens loop counters, which doubles the registers that their
 * vectors take. Keeps: barriers and every result's bits. */
#include "compiler/bridge/utilities.h"
#include "compiler/ir/bits.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/sync.h"
#include "compiler/lower/lower.h"
#include "compiler/target/tuning.h"

/* An address worked out from a buffer's contents stays unknown however far a loop is unrolled.
 * The search gives up after `steps` instructions. */
static bool depends_on_buffer(LLVMValueRef value, int *steps)
{
    if (!LLVMIsAInstruction(value) || LLVMIsAPHINode(value) || --*steps < 0)
        return false;
    if (LLVMIsALoadInst(value))
        return weft_origin_of(weft_address_of(value)).space == WEFT_GLOBAL;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (depends_on_buffer(LLVMGetOperand(value, (unsigned)i), steps))
            return true;
    return false;
}

static bool indexes_private_array(const struct weft_loop *loop, size_t *size)
{
    bool found = false;
    for (size_t i = 0; i < loop->blocks.count; i++) {
        const struct weft_block *block = loop->blocks.items[i];
        WEFT_EACH_INSTRUCTION (instruction, block->ref) {
            ++*size;
            LLVMValueRef address = weft_address_of(instruction);
            int steps = 4 * WEFT_DEEPEST_SEARCH;
            found = found || (address && weft_origin_of(address).space == WEFT_PRIVATE &&
                              !depends_on_buffer(address, &steps));
        }
    }
    return found;
}

static bool is_from_arguments(LLVMValueRef value, unsigned depth)
{
    if (!LLVMIsAInstruction(value))
        return !LLVMIsAArgument(value) || weft_parameter_index(value) >= WEFT_IN_ARGUMENTS;
    if (!depth || LLVMIsAPHINode(value) || weft_address_of(value))
        return false;
    for (unsigned i = 0; i < weft_operand_count(value); i++)
        if (!is_from_arguments(LLVMGetOperand(value, i), depth - 1))
            return false;
    return true;
}

/* Whether much of a loop's real arithmetic is the same for every work-item, as a filter's weights
 * are. Unrolled, that is done once for many tiles. */
static bool computes_table(const struct weft_loop *loop)
{
    struct weft_map common = {0};
    size_t reals = 0, common_reals = 0;
    WEFT_EACH_INSTRUCTION (value, loop->header->ref) {
        bool is_phi = LLVMIsAPHINode(value), is_common = !weft_address_of(value);
        for (unsigned i = 0; is_common && i < weft_operand_count(value); i++) {
            LLVMValueRef operand = LLVMGetOperand(value, i);
            is_common = is_phi ? weft_is_integer(LLVMTypeOf(value))
                               : weft_map_get(&common, operand) || is_from_arguments(operand, 4);
        }
        if (is_common)
            weft_map_mark(&common, value);
        bool is_real = !is_phi && LLVMCanValueUseFastMathFlags(value);
        reals += is_real;
        common_reals += is_real && is_common;
    }
    return common_reals >= WEFT_USUAL_TRIPS / 2 && 2 * common_reals > reals;
}

/* Marks the innermost loops that gain from being unrolled whole, while the budget lasts. */
static void mark_for_unrolling(LLVMValueRef function, size_t *budget)
{
    struct weft_flow *flow = weft_find_flow(function, true);
    for (size_t i = 1; i < flow->loops.count; i++) {
        const struct weft_loop *loop = flow->loops.items[i];
        size_t size = 0;
        if (!loop->trips || !loop->innermost ||
            (!indexes_private_array(loop, &size) && !computes_table(loop)))
            continue;
        size *= loop->trips;
        if (size > WEFT_LARGEST_UNROLLED || size > *budget)
            continue;
        *budget -= size;
        weft_set_loop_property(LLVMGetBasicBlockTerminator(weft_loop_latch(loop)->ref),
                               "llvm.loop.unroll.full");
    }
}

static size_t count_loops(LLVMValueRef function)
{
    return weft_find_flow(function, false)->loops.count - 1;
}

/* LLVM writes some additions as `or`, and forgets that they are such when it moves invariant parts
 * out of a loop. */
static void hoist_invariants(const struct weft_job *job, LLVMValueRef function, const char *passes)
{
    size_t loops = count_loops(function);
    if (!loops || loops > WEFT_MOST_OPTIMISED_LOOPS)
        return;
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    struct weft_list all = weft_instructions(function);
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef bits = all.items[i];
        if (weft_opcode(bits) != LLVMOr || !LLVMGetIsDisjoint(bits))
            continue;
        weft_build_before(&b, bits);
        LLVMValueRef sum =
            LLVMBuildNSWAdd(b.ir, LLVMGetOperand(bits, 0), LLVMGetOperand(bits, 1), "");
        if (LLVMIsAInstruction(sum))
            LLVMSetNUW(sum, true);
        weft_replace(bits, sum);
    }
    weft_builder_close(&b);
    weft_run_passes(job->machine, function, passes);
}

static void simplify_function(const struct weft_job *job, LLVMValueRef function, bool unrolls)
{
    /* Blocks are joined first. Otherwise a loop's body is sunk into its latch chain by chain, and
     * the CPU no longer sees independent operations together. */
    weft_run_passes(job->machine, function,
                    "lower-expect,simplifycfg,early-cse," WEFT_INSTCOMBINE ",simplifycfg,sroa");
    bool loops = count_loops(function) > 0;
    hoist_invariants(job, function, "loop-mssa(loop-rotate,licm),simplifycfg");
    if (!unrolls)
        return;
    size_t budget = WEFT_LARGEST_UNROLLED_IN_ALL;
    for (int round = 0; loops && round < 4; round++) {
        size_t before = count_loops(function);
        mark_for_unrolling(function, &budget);
        weft_run_passes(job->machine, function,
                        "loop(loop-deletion,loop-unroll-full),instsimplify,simplifycfg,sroa");
        size_t after = count_loops(function);
        loops = after && after < before;
    }
    weft_run_passes(job->machine, function,
                    "early-cse<memssa>,correlated-propagation," WEFT_INSTCOMBINE
                    ",simplifycfg,dse,adce");
    hoist_invariants(job, function, "loop-mssa(licm)");
}

void weft_simplify(const struct weft_job *job, struct weft_forms forms)
{
    /* Sub-group operations are written as short loops over distances. */
    bool has_sub_groups = forms.of[WEFT_SPLIT] && weft_uses_sub_groups(forms.of[WEFT_SPLIT]);
    bool unrolls = has_sub_groups || weft_knows(job, WEFT_FACT_HOT), has_callees = false;
    if (!job->optimise && !forms.of[WEFT_SPLIT]) {
        weft_run_passes(job->machine, forms.of[WEFT_WHOLE], "instsimplify,simplifycfg");
        return;
    }
    WEFT_EACH_FUNCTION (function, job->module) {
        if (LLVMIsDeclaration(function) || weft_is_form(forms, function))
            continue;
        has_callees = true;
        simplify_function(job, function, unrolls);
    }
    if (has_callees)
        weft_run_module_passes(job->machine, job->module, "cgscc(function-attrs)");
    for (enum weft_form form = 0; form < WEFT_FORMS; form++) {
        if (!forms.of[form])
            continue;
        if (form == WEFT_SPLIT)
            weft_split_function(job->machine, forms.of[form]);
        simplify_function(job, forms.of[form], unrolls);
        if (weft_retype_bit_vectors(forms.of[form]))
            weft_run_passes(job->machine, forms.of[form], "adce");
    }
}
