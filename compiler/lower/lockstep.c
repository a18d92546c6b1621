/* Code for older GPUs exchanges data through `volatile __local` memory, or with only a fence, and
 * counts on a warp's items making each access together:
 *
 *     v[i] += v[i + 2];
 *     v[i] += v[i + 1];
 *
 * This puts a lock-step point between any two such accesses that may conflict. The accesses can
 * then be plain ones. Needs: yields added, since they go by those accesses too. Keeps: canonical
 * form. */
#include "compiler/analysis/aliasing.h"
#include "compiler/analysis/schedule.h"
#include "compiler/ir/sync.h"
#include "compiler/lower/lower.h"

enum { OBJECT_BITS = 64 };

/* Times count the instructions in the order in which divergent items run them. */
struct latest_syncs {
    size_t barrier, point; /* that every item here has passed with all the others */
};

struct loop_state {
    size_t start;
    struct latest_syncs before;
    struct weft_touched exposed; /* by accesses that no sync in their iteration comes before */
};

struct walk {
    struct weft_builder b;
    struct weft_map known;
    weft_objects ordered; /* those to order; the first pass finds them */
    bool is_first_pass;

    size_t now, last_point;
    size_t last_read[OBJECT_BITS], last_written[OBJECT_BITS];
    struct latest_syncs latest;
    struct latest_syncs *at_end; /* by block */
    struct loop_state *loops;
};

static size_t last_sync(const struct walk *w)
{
    return w->latest.barrier > w->latest.point ? w->latest.barrier : w->latest.point;
}

static weft_objects since_last_sync(const struct walk *w, const size_t *times)
{
    weft_objects objects = 0;
    for (unsigned bit = 0; bit < OBJECT_BITS; bit++)
        objects |= (weft_objects)(times[bit] > last_sync(w)) << bit;
    return objects;
}

static bool conflicts(const struct walk *w, struct weft_touched touched)
{
    return ((touched.read | touched.written) & since_last_sync(w, w->last_written) & w->ordered) ||
           (touched.written & since_last_sync(w, w->last_read) & w->ordered);
}

/* A checked access starts with the sanitizer's call, which gives it its address. */
static LLVMValueRef start_of(LLVMValueRef instruction)
{
    LLVMValueRef source = weft_address_of(instruction);
    while (LLVMIsACastInst(source) || LLVMIsAExtractValueInst(source))
        source = LLVMGetOperand(source, 0);
    return source && weft_calls(source, "weft_rt_sanitize_") ? source : instruction;
}

static void add_point(struct walk *w, LLVMValueRef before)
{
    weft_build_before(&w->b, start_of(before));
    weft_build_sync(&w->b, WEFT_LOCKSTEP);
    w->last_point = w->latest.point = w->now++;
}

static void note_access(struct walk *w, const struct weft_loop *loop, struct weft_touched touched)
{
    for (unsigned bit = 0; bit < OBJECT_BITS; bit++) {
        w->last_read[bit] = touched.read >> bit & 1 ? w->now : w->last_read[bit];
        w->last_written[bit] = touched.written >> bit & 1 ? w->now : w->last_written[bit];
    }
    for (; loop->parent && w->loops[loop->index].start > last_sync(w); loop = loop->parent) {
        w->loops[loop->index].exposed.read |= touched.read;
        w->loops[loop->index].exposed.written |= touched.written;
    }
}

static bool is_volatile(LLVMValueRef instruction)
{
    return weft_address_of(instruction) && LLVMGetVolatile(instruction) &&
           !LLVMIsAtomic(instruction);
}

static void visit(struct walk *w, const struct weft_loop *loop, LLVMValueRef instruction)
{
    w->now++;
    if (weft_sync_of(instruction) == WEFT_BARRIER)
        w->latest.barrier = w->now;
    struct weft_touched touched = weft_touched_by(instruction, &w->known);
    touched.read &= WEFT_LOCAL_OBJECTS;
    touched.written &= WEFT_LOCAL_OBJECTS;
    bool touches = touched.read | touched.written;
    if (w->is_first_pass) {
        if (is_volatile(instruction))
            w->ordered |= touched.read | touched.written;
        if (LLVMIsAFenceInst(instruction) &&
            weft_sync_of(LLVMGetNextInstruction(instruction)) != WEFT_BARRIER)
            w->ordered |= since_last_sync(w, w->last_written);
    } else if (weft_is_sub_group_call(instruction) ||
               weft_calls(instruction, WEFT_SUB_GROUP_MARKER)) {
        /* Lanes that went round a point must wait for those that stopped at it. */
        if (w->last_point > last_sync(w))
            add_point(w, instruction);
    } else if (touches && conflicts(w, touched)) {
        add_point(w, instruction);
    }
    if (touches)
        note_access(w, loop, touched);
}

static void enter_block(struct walk *w, const struct weft_block *block)
{
    if (block->dominator) {
        w->latest = w->at_end[block->dominator->index];
        /* Items leave a loop at different times, having passed its points apart. */
        for (const struct weft_loop *left = block->dominator->loop; !weft_loop_holds(left, block);
             left = left->parent)
            w->latest.point = w->loops[left->index].before.point;
    }
    if (block == block->loop->header)
        w->loops[block->loop->index] = (struct loop_state){.start = ++w->now, .before = w->latest};
}

/* Earlier points go first, so without one here an item could lap those at a later point. */
static void end_iteration(struct walk *w, const struct weft_block *latch)
{
    const struct loop_state *loop = &w->loops[latch->loop->index];
    if (!w->is_first_pass && (w->last_point > loop->start || conflicts(w, loop->exposed)))
        add_point(w, LLVMGetBasicBlockTerminator(latch->ref));
}

static void make_pass(struct walk w, const struct weft_list *blocks, weft_objects *ordered)
{
    w.ordered = *ordered;
    for (size_t i = 0; i < blocks->count; i++) {
        const struct weft_block *block = blocks->items[i];
        enter_block(&w, block);
        WEFT_EACH_INSTRUCTION (instruction, block->ref)
            visit(&w, block->loop, instruction);
        if (block->loop->parent && block == weft_loop_latch(block->loop))
            end_iteration(&w, block);
        w.at_end[block->index] = w.latest;
    }
    *ordered = w.ordered;
}

static void order_accesses(LLVMValueRef body)
{
    struct weft_flow *flow = weft_find_flow(body, false);
    struct weft_list blocks = weft_blocks_in_order(weft_schedule_create(flow));
    struct walk w = {.is_first_pass = true,
                     .at_end = WEFT_NEW(struct latest_syncs, flow->block_count),
                     .loops = WEFT_NEW(struct loop_state, flow->loops.count)};
    weft_builder_open(&w.b, LLVMGetGlobalParent(body));
    weft_objects ordered = 0;
    make_pass(w, &blocks, &ordered);
    w.is_first_pass = false;
    if (ordered)
        make_pass(w, &blocks, &ordered);
    weft_builder_close(&w.b);
}

void weft_add_lockstep(const struct weft_job *job, LLVMValueRef body)
{
    const uint32_t *local = job->facts->local_size;
    struct weft_list all = weft_instructions(body), volatiles = {0};
    bool has_fence = false;
    for (size_t i = 0; i < all.count; i++) {
        has_fence |= LLVMIsAFenceInst(all.items[i]) != NULL;
        if (is_volatile(all.items[i]))
            weft_list_add(&volatiles, all.items[i]);
    }
    if ((has_fence || volatiles.count) && local[0] * local[1] * local[2] != 1)
        order_accesses(body);
    for (size_t i = 0; i < volatiles.count; i++)
        if (weft_origin_of(weft_address_of(volatiles.items[i])).space == WEFT_LOCAL)
            LLVMSetVolatile(volatiles.items[i], false);
}
