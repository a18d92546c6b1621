#include "compiler/plan/cost.h"

#include "compiler/analysis/iterations.h"
#include "compiler/analysis/runs.h"
#include "compiler/analysis/steps.h"
#include "compiler/analysis/walks.h"
#include "compiler/ir/origin.h"
#include "compiler/plan/access.h"
#include "compiler/plan/frequency.h"
#include "compiler/target/tuning.h"

#include <math.h>

/* A value's class has a bit for each of copies and rows that it differs among. */
enum { ACROSS_ROWS = 2, CLASSES = 4 };

struct weft_loop_profile {
    double trips, turns;
    struct weft_work work[CLASSES]; /* of an iteration, without inner loops */
    double registers[CLASSES];      /* where most are taken */
    double carried[CLASSES];        /* of those, from one iteration to the next */
    double longest_chain, carried_chain;
    double gain_as_run; /* if its iterations fill lanes */
};

struct chains {
    float from_start, from_phi; /* the second is 0 if no carried value leads here */
};

/* One loop's own blocks, or the function's. */
struct tally {
    struct weft_profile *profile;
    const struct weft_profile_request *request;
    const struct weft_loop *loop;
    struct weft_loop_profile *sums;
    struct weft_map chains;
    unsigned unrolling;
    bool in_lockstep;
};

static unsigned class_of(const struct weft_profile_request *request, LLVMValueRef value)
{
    unsigned class = 0;
    for (unsigned axis = 0; axis < 2; axis++)
        class |= (!request->across[axis] || !weft_is_uniform(request->across[axis], value)) << axis;
    return class;
}

/* Vector registers, or their like in scarcity. */
static double registers_for(const struct weft_profile_request *request, LLVMValueRef value)
{
    const struct weft_machine *machine = request->machine;
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned lanes = request->along->request.lanes;
    if (weft_is_pointer(type) || !LLVMTypeIsSized(type) ||
        (lanes > 1 && weft_shape_of(request->along, value).kind <= WEFT_CONGRUENT))
        return 0;
    double bytes = weft_bytes_of(machine, type);
    if (weft_is_integer(type) && LLVMGetIntTypeWidth(type) == 1)
        bytes = machine->mask_registers ? 0 : sizeof(int32_t);
    return ceil(bytes * lanes / machine->vector_bytes);
}

static bool is_own(const struct tally *t, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) &&
           weft_block_of(t->request->along->request.subject.flow, value)->loop == t->loop;
}

static LLVMValueRef next_value(const struct tally *t, LLVMValueRef phi)
{
    return weft_phi_value_from(phi, weft_loop_latch(t->loop)->ref);
}

struct pressure {
    struct weft_map live;
    double held[CLASSES], total, most;
};

static void hold(const struct tally *t, struct pressure *p, LLVMValueRef value, int sign)
{
    double count = sign * registers_for(t->request, value);
    p->held[class_of(t->request, value)] += count;
    p->total += count;
    if (p->total <= p->most)
        return;
    p->most = p->total;
    for (unsigned class = 0; class < CLASSES; class++)
        t->sums->registers[class] = p->held[class];
}

/* Walks backwards, as if the blocks were one. What only passes through can be spilled cheaply. */
static void find_pressure(const struct tally *t, const double *chance)
{
    struct pressure p = {0};
    if (t->loop->parent)
        WEFT_EACH_PHI (phi, t->loop->header->ref)
            if (weft_map_mark(&p.live, next_value(t, phi)))
                hold(t, &p, next_value(t, phi), 1);
    for (size_t i = t->loop->blocks.count; i-- > 0;) {
        const struct weft_block *block = t->loop->blocks.items[i];
        if (block->loop != t->loop || !chance[block->index])
            continue;
        for (LLVMValueRef value = LLVMGetLastInstruction(block->ref); value;
             value = LLVMGetPreviousInstruction(value)) {
            if (weft_map_get(&p.live, value))
                hold(t, &p, value, -1);
            if (LLVMIsAPHINode(value) && block == t->loop->header)
                continue;
            for (unsigned k = 0; k < weft_operand_count(value); k++)
                if (is_own(t, LLVMGetOperand(value, k)) &&
                    weft_map_mark(&p.live, LLVMGetOperand(value, k)))
                    hold(t, &p, LLVMGetOperand(value, k), 1);
        }
    }
}

/* A counter runs ahead of the work, so nothing waits for it. */
static bool is_counter(const struct tally *t, LLVMValueRef phi)
{
    LLVMValueRef next = next_value(t, phi);
    if (weft_opcode(next) != LLVMAdd && !LLVMIsAGetElementPtrInst(next))
        return false;
    for (unsigned i = 0; i < weft_operand_count(next); i++)
        if (LLVMGetOperand(next, i) != phi && is_own(t, LLVMGetOperand(next, i)))
            return false;
    return true;
}

static void extend_chains(struct tally *t, LLVMValueRef value, float latency, bool is_carried)
{
    struct chains *own = WEFT_NEW(struct chains, 1);
    for (unsigned k = 0; !is_carried && k < weft_operand_count(value); k++) {
        const struct chains *input = weft_map_get(&t->chains, LLVMGetOperand(value, k));
        if (input)
            *own = (struct chains){fmaxf(own->from_start, input->from_start),
                                   fmaxf(own->from_phi, input->from_phi)};
    }
    own->from_start += latency;
    own->from_phi += own->from_phi ? latency : 0;
    if (is_carried && !is_counter(t, value))
        own->from_phi = 0x1p-8F;
    weft_map_put(&t->chains, value, own);
    t->sums->longest_chain = fmax(t->sums->longest_chain, own->from_start);
}

static void add_misses(const struct tally *t, LLVMValueRef access, struct weft_work *work)
{
    const struct weft_profile_request *r = t->request;
    if (t->in_lockstep || !t->loop->parent || !weft_jumps_far(r->variation, access))
        return;
    double lines = (double)weft_shape_of(r->variation, weft_address_of(access)).stride *
                   r->along->request.lanes / WEFT_CACHE_LINE;
    bool is_reused = r->across[1] && weft_is_uniform(r->across[1], weft_address_of(access));
    work->stall += (float)(r->machine->family->unprefetched_line * sqrt(fmax(lines, 1)) *
                           (is_reused ? WEFT_FAR_LINE_REUSED : 1));
}

/* Groups that run side by side multiply their __local memory, which may then outgrow the cache. */
static void add_evictions(const struct tally *t, LLVMValueRef access, struct weft_work *work)
{
    const struct weft_profile_request *r = t->request;
    const struct weft_iteration_space *space = r->along->request.subject.space;
    unsigned lanes = r->along->request.lanes;
    if (space->group_bytes * lanes > r->machine->family->cache_bytes && weft_address_of(access) &&
        weft_origin_of(weft_address_of(access)).space == WEFT_LOCAL)
        work->stall += (float)(weft_bytes_of(r->machine, weft_accessed_type(access)) * lanes) /
                       WEFT_CACHED_BYTES_IN_CYCLE / 2;
}

/* What the transformations that the kernel's choices ask for will make of the work. */
static void foresee(const struct tally *t, LLVMValueRef value, bool is_carried,
                    struct weft_work *work)
{
    const struct weft_profile_request *r = t->request;
    if (t->in_lockstep && is_carried) {
        weft_add_operations(work, WEFT_LOAD_UNIT, registers_for(r, value));
        weft_add_operations(work, WEFT_STORE_UNIT, registers_for(r, value));
    }
    const struct weft_subject *subject = &r->along->request.subject;
    if (subject->packed_loads && weft_map_get(subject->packed_loads, value)) {
        struct weft_work whole = *work;
        *work = (struct weft_work){.latency = r->machine->family->load};
        weft_add_work(work, &whole, 1.0 / subject->space->group[1]);
        weft_add_operations(work, WEFT_LOAD_UNIT, fmax(registers_for(r, value), 1));
    } else if (t->unrolling > 1 && r->along->request.lanes > 1 &&
               weft_walks_own_row(r->along, value)) {
        struct weft_work whole = *work;
        weft_add_work(work, &whole, 1.0 / t->unrolling - 1);
        weft_add_operations(work, WEFT_SHUFFLE_UNIT, 2 * registers_for(r, value));
    }
}

/* What is the same along a row is computed before the loop over tiles. */
static bool is_hoisted(const struct tally *t, LLVMValueRef value)
{
    return !t->loop->parent && !weft_address_of(value) && !LLVMIsATerminatorInst(value) &&
           !LLVMIsAPHINode(value) && weft_is_uniform(t->request->variation, value);
}

static bool is_from_local_id(LLVMValueRef value, unsigned depth)
{
    if (LLVMIsAArgument(value))
        return weft_parameter_index(value) - WEFT_IN_LOCAL_ID < 3;
    if (!LLVMIsAInstruction(value))
        return true;
    for (unsigned i = 0; depth && i < weft_operand_count(value); i++)
        if (!is_from_local_id(LLVMGetOperand(value, i), depth - 1))
            return false;
    return depth && !weft_address_of(value);
}

static void tally_block(struct tally *t, const struct weft_block *block, double chance,
                        double density)
{
    const struct weft_profile_request *r = t->request;
    const struct weft_level *level = &r->along->schedule->levels[t->loop->index];
    struct weft_lanes tile = {
        r->machine,   r->along,
        r->choices,   r->masked || !weft_is_convergent(r->along->schedule, block),
        r->variation, density};
    if (block == t->loop->header && weft_plan_unmasked_copy(r->along, level))
        tile.masked = false;
    WEFT_EACH_INSTRUCTION (value, block->ref) {
        bool is_carried = LLVMIsAPHINode(value) && block == t->loop->header;
        struct weft_work work =
            is_hoisted(t, value) ? (struct weft_work){0} : weft_work_of(&tile, value);
        struct weft_work *sum = &t->sums->work[class_of(r, value)];
        t->sums->carried[class_of(r, value)] += is_carried ? registers_for(r, value) : 0;
        add_misses(t, value, &work);
        add_evictions(t, value, &work);
        foresee(t, value, is_carried, &work);
        weft_add_work(sum, &work, chance);
        sum->size += work.size;
        if (chance)
            extend_chains(t, value, work.latency, is_carried);
        t->profile->speculates |= weft_shape_of(r->along, value).speculated;
        t->profile->pairs_lanes |= weft_opcode(value) == LLVMXor &&
                                   weft_shape_of(r->along, value).speculated &&
                                   !LLVMIsAConstant(LLVMGetOperand(value, 1));
        for (unsigned axis = 0; axis < 2 && LLVMIsAICmpInst(value); axis++) {
            const struct weft_shapes *shapes = axis ? r->across[1] : r->along;
            t->profile->divides_group[axis] |= shapes && weft_shape_of(shapes, value).speculated &&
                                               is_from_local_id(value, WEFT_SHALLOW_SEARCH / 2);
        }
        t->profile->gathers |= chance && work.gathers;
    }
}

/* Lanes that leave a loop one by one put their results aside, with a blend in every iteration.
 * An unmasked copy, which runs most iterations if there is one, needs none. */
static void add_results(const struct tally *t)
{
    const struct weft_profile_request *r = t->request;
    const struct weft_level *level = &r->along->schedule->levels[t->loop->index];
    if (!level->divergent || weft_plan_unmasked_copy(r->along, level))
        return;
    for (size_t i = 0; i < t->loop->exits.count; i++) {
        WEFT_EACH_PHI (phi, ((struct weft_block *)t->loop->exits.items[i])->ref) {
            unsigned class = class_of(r, phi);
            weft_add_operations(&t->sums->work[class], WEFT_VECTOR_UNIT, registers_for(r, phi));
            t->sums->registers[class] += registers_for(r, phi);
            t->sums->carried[class] += registers_for(r, phi);
        }
    }
}

static void tally_loop(struct weft_profile *profile, const struct weft_loop *loop,
                       const struct weft_frequencies *frequencies)
{
    const struct weft_profile_request *r = &profile->request;
    const struct weft_subject *subject = &r->along->request.subject;
    struct weft_loop_profile *sums = &profile->loops[loop->index];
    struct tally t = {.profile = profile, .request = r, .loop = loop, .sums = sums, .unrolling = 1};
    if (subject->will_be_placed && loop->parent) {
        t.unrolling = r->choices->of[WEFT_WALKS] ? weft_row_walk_unrolling(r->variation, loop) : 1;
        t.in_lockstep = r->choices->of[WEFT_FAR_LOOPS] && weft_suits_lockstep(r->variation, loop);
    }
    sums->trips = t.in_lockstep ? 1 : frequencies->trips[loop->index];
    sums->turns = frequencies->turns[loop->index];
    for (size_t i = 0; i < loop->blocks.count; i++) {
        const struct weft_block *block = loop->blocks.items[i];
        if (block->loop == loop && !weft_map_get(&r->along->abandoned, block))
            tally_block(&t, block, frequencies->chance[block->index],
                        frequencies->density[block->index]);
    }
    find_pressure(&t, frequencies->chance);
    sums->work[0].stall +=
        (float)frequencies->mispredictions[loop->index] * r->machine->family->misprediction;
    if (!loop->parent || t.in_lockstep)
        weft_add_operations(&sums->work[0], WEFT_ISSUE, 4);
    if (!loop->parent)
        return;
    add_results(&t);
    WEFT_EACH_PHI (phi, loop->header->ref) {
        const struct chains *chains = weft_map_get(&t.chains, next_value(&t, phi));
        sums->carried_chain = fmax(sums->carried_chain, chains ? chains->from_phi : 0);
    }
    const struct weft_parallel_loop *parallel =
        subject->will_be_placed && subject->space->axis == WEFT_ALONG_LOOPS
            ? weft_as_parallel_loop(subject->flow, loop)
            : NULL;
    if (parallel) {
        /* The sums are added in a loop of their own, which no lanes speed up. */
        double serial = fmax(sums->carried_chain, (double)parallel->sums.count);
        double busy = weft_throughput_cycles(r->machine->family, &sums->work[CLASSES - 1]);
        double lanes = fmin(r->machine->vector_bytes, r->machine->family->datapath_bytes) / 4;
        sums->gain_as_run = fmax(busy, serial) / (busy / lanes + serial);
    } else if (r->along->request.lanes == 1 && r->choices->of[WEFT_RUNS] && t.unrolling == 1 &&
               weft_likely_trips(loop) >= WEFT_LONG_RUN &&
               weft_loop_is_run(r->machine->layout, subject->flow, loop))
        sums->gain_as_run = WEFT_LANES_USED_BY_RUN * r->machine->vector_bytes / sizeof(float);
}

const struct weft_profile *weft_find_profile(struct weft_profile_request request)
{
    const struct weft_flow *flow = request.along->request.subject.flow;
    struct weft_profile *profile = WEFT_NEW(struct weft_profile, 1);
    profile->request = request;
    profile->loops = WEFT_NEW(struct weft_loop_profile, flow->loops.count);
    struct weft_frequencies frequencies =
        weft_find_frequencies(request.along, request.variation, request.row);
    for (size_t i = 0; i < flow->loops.count; i++)
        tally_loop(profile, flow->loops.items[i], &frequencies);
    return profile;
}

/* The share of values that find no register is stored, and loaded for each use. Values that a loop
 * carries are all wanted at once, and LLVM then spills several times as much as it must. */
static bool add_spills(const struct weft_machine *machine, double registers, double carried,
                       struct weft_work *work)
{
    double free = machine->vector_registers - WEFT_SPARE_REGISTERS;
    if (registers <= free)
        return false;
    double share = (1 - free / registers) * (1 + WEFT_SPILLS_OF_CARRIED * carried / registers);
    double spilled = work->uses[WEFT_VECTOR_UNIT] * share;
    weft_add_operations(work, WEFT_LOAD_UNIT, spilled);
    weft_add_operations(work, WEFT_STORE_UNIT, spilled * WEFT_STORES_PER_RELOAD);
    return true;
}

static struct weft_price price_loop(const struct weft_profile *profile,
                                    const struct weft_loop_profile *loop, const double *instances)
{
    const struct weft_machine *machine = profile->request.machine;
    struct weft_price price = {0};
    struct weft_work work = {0};
    /* An operation that passes through a narrower datapath twice takes one place in the window. */
    double registers = 0, carried = 0,
           window =
               machine->family->window * weft_vector_operations(machine, machine->vector_bytes);
    for (unsigned class = 0; class < CLASSES; class++) {
        weft_add_work(&work, &loop->work[class], instances[class]);
        price.size += loop->work[class].size * instances[class];
        registers += loop->registers[class] * instances[class];
        carried += loop->carried[class] * instances[class];
    }
    double operations = work.uses[WEFT_ISSUE], in_all = operations * loop->trips;
    double width = instances[CLASSES - 1] *
                   weft_vector_operations(machine, 4.0 * profile->request.along->request.lanes);
    price.needs_interleaving = loop->longest_chain * operations / (operations + window * width) >
                               weft_throughput_cycles(machine->family, &work) / width;
    /* Outside loops, interleaved rows keep all their values at once too. */
    if (price.needs_interleaving && loop == profile->loops && instances[ACROSS_ROWS] > 1)
        carried = registers;
    price.spills = add_spills(machine, registers, carried, &work);
    price.size += work.size;
    double busy = weft_throughput_cycles(machine->family, &work);
    double waiting = fmax(loop->longest_chain * operations / (operations + window),
                          loop->carried_chain * in_all / (in_all + window));
    price.cycles = loop->turns * cbrt(busy * busy * busy + waiting * waiting * waiting);
    if (loop->gain_as_run && instances[CLASSES - 1] == 1)
        price.cycles /= loop->gain_as_run;
    return price;
}

struct weft_price weft_price_tile(const struct weft_profile *profile, unsigned copies,
                                  unsigned rows)
{
    const struct weft_flow *flow = profile->request.along->request.subject.flow;
    const double instances[CLASSES] = {1, copies, rows, copies * rows};
    struct weft_price worst = {0};
    double cycles = 0, size = 0;
    for (size_t i = 0; i < flow->loops.count; i++) {
        struct weft_price price = price_loop(profile, &profile->loops[i], instances);
        price.busiest = flow->loops.items[i];
        worst = i == 0 || price.cycles > worst.cycles ? price : worst;
        cycles += price.cycles;
        size += price.size;
    }
    worst.cycles = cycles;
    worst.size = size;
    return worst;
}
