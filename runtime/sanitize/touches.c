#include "runtime/sanitize/touches.h"

#include "runtime/exec/transfer.h"
#include "runtime/interop/shared.h"
#include "runtime/sanitize/blocks.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/journal.h"
#include "runtime/sanitize/shadow.h"

#include <inttypes.h>
#include <string.h>

/* Past either, the oldest touches that could still race are forgotten. */
enum { MOST_TOUCHES = 1024, MOST_MARK_BYTES = 512 << 20 };

struct kept {
    struct weft_byte_set bytes;
    enum weft_use use;
    struct weft_stamp stamp;
    cl_command_type type;
    const struct weft_caller *caller;
    char kernel[64];
};

/* Under the lock of order; the oldest first. */
static struct kept kept[MOST_TOUCHES];
static size_t kept_count, mark_bytes;

static const char *const verbs[] = {"reads", "updates", "writes"};

static void drop(struct kept *touch)
{
    size_t bytes = touch->bytes.marks ? weft_marks_bytes(touch->bytes.extent) : 0;
    mark_bytes -= bytes;
    weft_shadow_free(touch->bytes.marks, bytes);
    touch->caller = NULL;
}

static void close_gaps(void)
{
    size_t count = 0;
    for (size_t i = 0; i < kept_count; i++)
        if (kept[i].caller && count++ != i)
            kept[count - 1] = kept[i];
    kept_count = count;
}

void weft_forget_touches(struct weft_extent extent)
{
    weft_lock(&weft_order_lock);
    for (size_t i = 0; i < kept_count; i++)
        if (weft_extents_meet(kept[i].bytes.extent, extent))
            drop(&kept[i]);
    close_gaps();
    weft_unlock(&weft_order_lock);
}

static struct weft_phrase name_actor(const char *kernel, const struct weft_caller *caller)
{
    return kernel && *kernel ? weft_say("kernel '%.200s'", kernel) : weft_say("%s", caller->call);
}

static struct weft_phrase name_place(const struct weft_touch *touch, uintptr_t address)
{
    cl_mem memory = touch->memory;
    if (!memory)
        return touch->name ? weft_say("%s", touch->name)
                           : weft_say("memory at %#" PRIxPTR, address);
    return weft_say("%s at offset %" PRIuPTR " (size %zu)",
                    touch->name                    ? touch->name
                    : weft_memory_is_image(memory) ? "an image"
                                                   : "a buffer",
                    address - (uintptr_t)memory->data, memory->size);
}

static void compare(const struct weft_touch *touch, bool is_host, const struct kept *other)
{
    uintptr_t first;
    size_t count = touch->use == other->use && touch->use != WEFT_WRITES
                       ? 0
                       : weft_count_common(&touch->bytes, &other->bytes, &first);
    /* Freeing straight after an unmap is common, and there is no result that it could spoil. */
    if (!count || (is_host && other->type == CL_COMMAND_SVM_UNMAP))
        return;
    const struct weft_caller *caller = weft_caller();
    struct weft_phrase other_actor = name_actor(other->kernel, other->caller);
    struct weft_phrase message = weft_say(
        "%s race: %s %s %zu byte%s of %s that %s %s, and %s", is_host ? "host" : "command",
        name_actor(touch->kernel, caller).text,
        is_host && touch->use == WEFT_WRITES ? "frees" : verbs[touch->use], count,
        count == 1 ? "" : "s", name_place(touch, first).text, other_actor.text, verbs[other->use],
        is_host ? "the host has not waited for that" : "nothing orders the two");
    struct weft_finding finding = {
        is_host ? WEFT_FINDING_HOST_RACE : WEFT_FINDING_COMMAND_RACE,
        message.text,
        touch->kernel,
        .stacks = {{is_host ? "in" : "enqueued by", caller},
                   {"the other is enqueued by", other->caller},
                   {"the memory is made by",
                    touch->memory ? touch->memory->object.life.made : NULL}},
    };
    weft_report(&finding,
                weft_say("%s %s", touch->kernel ? touch->kernel : "", other_actor.text).text);
}

static void keep(const struct weft_touch *touch, const struct weft_node *node)
{
    struct kept made = {touch->bytes, touch->use, node->stamp, node->type, node->caller, ""};
    size_t bytes = made.bytes.marks ? weft_marks_bytes(made.bytes.extent) : 0;
    if (bytes && !(made.bytes.marks = weft_shadow_new(bytes)))
        return;
    if (bytes)
        memcpy(made.bytes.marks, touch->bytes.marks, bytes);
    snprintf(made.kernel, sizeof made.kernel, "%s", touch->kernel ? touch->kernel : "");
    mark_bytes += bytes;
    while (kept_count == MOST_TOUCHES || (kept_count && mark_bytes > MOST_MARK_BYTES)) {
        drop(&kept[0]);
        close_gaps();
    }
    kept[kept_count++] = made;
}

/* `node` is null for the host. */
static void find_races(const struct weft_touch *touch, const struct weft_node *node)
{
    const struct weft_vector_clock *clock = node ? &node->clock : weft_host_clock();
    const struct weft_vector_clock *horizon = weft_horizon();
    for (struct kept *other = kept; other < kept + kept_count; other++) {
        if (weft_follows(horizon, other->stamp)) {
            drop(other);
        } else if (!weft_extents_meet(other->bytes.extent, touch->bytes.extent)) {
            continue;
        } else if (!weft_follows(clock, other->stamp) &&
                   (!node || node->stamp.tick != other->stamp.tick)) {
            compare(touch, !node, other);
        } else if (node && (touch->use == other->use || touch->use == WEFT_WRITES) &&
                   weft_contains(&touch->bytes, &other->bytes)) {
            drop(other); /* whatever would race with it races with the new one */
        }
    }
    close_gaps();
    if (node)
        keep(touch, node);
}

static void check_acquired(const struct weft_touch *touch)
{
    cl_mem root = touch->memory;
    while (root && root->parent && !root->shared)
        root = root->parent;
    if (!root || !root->shared || root->shared->is_acquired)
        return;
    struct weft_phrase message = weft_say(
        "%s %s %s, which %s has not acquired", name_actor(touch->kernel, weft_caller()).text,
        verbs[touch->use], name_place(touch, touch->bytes.extent.start).text,
        root->shared->kind->acquire_function);
    weft_report(&(struct weft_finding){WEFT_FINDING_NOT_ACQUIRED, message.text, touch->kernel,
                                       .stacks = {{"enqueued by", weft_caller()},
                                                  {"made by", root->object.life.made}}},
                touch->kernel ? touch->kernel : "");
}

struct weft_extent weft_host_extent(cl_mem memory, struct weft_extent extent)
{
    uintptr_t shift = memory && memory->host_pointer
                          ? (uintptr_t)memory->host_pointer - (uintptr_t)memory->data
                          : 0;
    return (struct weft_extent){extent.start + shift, extent.end + shift};
}

void weft_touch(const struct weft_touch *given)
{
    struct weft_touch touch = *given;
    struct weft_activity *activity = weft_activity();
    if (!activity || touch.bytes.extent.start >= touch.bytes.extent.end)
        return;
    check_acquired(&touch);
    if (touch.bytes.marks && weft_is_dense(&touch.bytes))
        touch.bytes.marks = NULL;
    if (!touch.bytes.marks && !touch.is_hull)
        weft_plan_loan(touch.loan, touch.memory, touch.bytes.extent);
    weft_lock(&weft_order_lock);
    if (weft_knows_order())
        find_races(&touch, activity->command);
    weft_unlock(&weft_order_lock);
}

static bool has_gaps(const struct weft_box *box, const size_t region[3])
{
    return (region[1] > 1 && box->row_pitch != region[0]) ||
           (region[2] > 1 && box->slice_pitch != region[0] * region[1]);
}

void weft_touch_box(const struct weft_box *box, const size_t region[3], enum weft_use use,
                    enum weft_loan_kind loan)
{
    const struct weft_activity *activity = weft_activity();
    size_t size;
    if (!region[0] || !weft_box_extent(box, region, &size))
        return;
    struct weft_extent extent = {(uintptr_t)box->start, (uintptr_t)box->start + size};
    struct weft_touch touch = {
        {extent, NULL}, use, loan, has_gaps(box, region), .memory = box->owner};
    weft_recall_loans(weft_host_extent(box->owner, extent));
    /* In one queue that is in order, nothing can come between the rows but the host. */
    if (touch.is_hull && activity &&
        (!activity->command || activity->command->may_overlap || !box->owner)) {
        if (!(touch.bytes.marks = weft_shadow_new(weft_marks_bytes(extent))))
            return;
        for (size_t row = 0; row < region[1] * region[2]; row++)
            weft_mark(&touch.bytes, weft_row_start(box, region, row), region[0]);
    }
    weft_touch(&touch);
    weft_shadow_free(touch.bytes.marks, weft_marks_bytes(extent));
}

void weft_check_uses(cl_mem memory, bool writes)
{
    weft_touch_box(WEFT_SPAN(memory->data, memory), WEFT_ROW(memory->size),
                   writes ? WEFT_WRITES : WEFT_READS, WEFT_NO_LOAN);
}
