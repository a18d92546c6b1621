/* Which forms are worth pricing. Making one costs as much as all the planning, so this goes by a
 * count of the unoptimised code. */
#include "compiler/ir/sync.h"
#include "compiler/plan/planner.h"
#include "compiler/target/tuning.h"

#include <math.h>

/* Counting loops as long, and scalar integers, which are mostly addresses and counters, as less. */
struct census {
    double all, vectors;
    double filling; /* vectors that are worth a register as they are */
    size_t size_when_split;
};

static void count(struct census *census, const struct weft_machine *machine, LLVMValueRef value,
                  double weight)
{
    LLVMTypeRef type = weft_address_of(value) ? weft_accessed_type(value) : LLVMTypeOf(value);
    if (!LLVMIsABinaryOperator(value) && !LLVMIsAIntrinsicInst(value) && !weft_address_of(value))
        return;
    unsigned bytes = weft_bytes_of(machine, type);
    unsigned parts = weft_is_vector(type) ? LLVMGetVectorSize(type) : 0;
    census->all += !bytes ? 0 : weft_is_integer(type) ? weight / 4 : weight;
    census->size_when_split += weft_address_of(value) ? 0 : parts;
    census->vectors += parts >= 3 && bytes >= 3 * sizeof(float) ? weight : 0;
    census->filling += parts >= 3 && (bytes >= 32 || (bytes >= 16 && parts >= 8)) ? weight : 0;
}

static struct census take_census(const struct weft_machine *machine, LLVMValueRef body)
{
    const struct weft_flow *flow = weft_find_flow(body, false);
    struct census census = {0};
    for (size_t i = 0; i < flow->block_count; i++)
        WEFT_EACH_INSTRUCTION (value, flow->blocks[i]->ref)
            count(&census, machine, value, pow(WEFT_USUAL_TRIPS, flow->blocks[i]->loop->depth));
    return census;
}

bool weft_plan_form(const struct weft_planner *planner, LLVMValueRef body, enum weft_form form)
{
    struct weft_choices forced = weft_forced_for_kernel(&planner->constraints);
    if (weft_uses_sub_groups(body))
        return form == WEFT_SPLIT;
    if (weft_must_stay_scalar(planner->job))
        return form == WEFT_WHOLE;
    if (forced.of[WEFT_VECTORS] != WEFT_FREE)
        return (int)form == forced.of[WEFT_VECTORS];
    if (forced.of[WEFT_LANES] > 1)
        return form == WEFT_SPLIT;

    struct census census = take_census(planner->job->machine, body);
    bool fills = census.filling > census.all / 2;
    if (!weft_knows(planner->job, WEFT_FACT_HOT))
        return form == (fills ? WEFT_WHOLE : WEFT_SPLIT);
    if (form == WEFT_WHOLE)
        return census.vectors > census.all / 4;
    return !fills || census.size_when_split <= WEFT_LARGEST_OPTIONAL_SPLIT;
}
