/* What a launch has done with the memory that the host knows. */
#include "runtime/memory/memory.h"
#include "runtime/sanitize/findings.h"
#include "runtime/sanitize/history.h"
#include "runtime/sanitize/shadow.h"
#include "runtime/sanitize/touches.h"

static bool is_shared(const struct weft_usage *usage)
{
    return usage->block && usage->block->host_may_write;
}

bool weft_is_the_hosts(const struct weft_usage *usage)
{
    return is_shared(usage) || (usage->memory && usage->memory->host_pointer);
}

static struct weft_node *own_node(void)
{
    return weft_activity() ? weft_activity()->command : NULL;
}

void weft_begin_usage(const struct weft_watched *object)
{
    struct weft_usage *usage = object->usage;
    struct weft_extent all = {object->start, object->start + object->size};
    weft_recall_loans(weft_host_extent(usage->memory, all));
    bool needs_marks = weft_is_the_hosts(usage) || (own_node() && own_node()->may_overlap);
    for (int use = 0; needs_marks && object->size && use < WEFT_USE_COUNT; use++)
        usage->bytes[use] = (struct weft_byte_set){all, weft_shadow_new(weft_marks_bytes(all))};
}

static enum weft_loan_kind loan_for(const struct weft_usage *usage, enum weft_use use)
{
    if (!weft_is_the_hosts(usage))
        return WEFT_NO_LOAN;
    if (use == WEFT_READS)
        return WEFT_LOAN_SOURCE;
    return is_shared(usage) ? WEFT_LOAN_TARGET : WEFT_LOAN_RESULT;
}

static void touch(const struct weft_watched *object, enum weft_use use)
{
    const struct weft_usage *usage = object->usage;
    const struct weft_byte_set *bytes = &usage->bytes[use];
    if (usage->extents[use].end && own_node()) {
        own_node()->tells_host |= use == WEFT_UPDATES && is_shared(usage) &&
                                  usage->block->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER;
        weft_touch(&(struct weft_touch){weft_narrow(bytes, usage->extents[use]), use,
                                        loan_for(usage, use), !bytes->marks, usage->memory,
                                        weft_kernel_label(weft_watch.grid->jit->kernel),
                                        weft_name_object(object).text});
    }
    if (bytes->marks)
        weft_shadow_free(bytes->marks, weft_marks_bytes(bytes->extent));
}

static bool is_output(const struct weft_usage *usage)
{
    return usage->extents[WEFT_WRITES].end || usage->extents[WEFT_UPDATES].end;
}

static void merge(struct weft_usage *all, const struct weft_usage *part)
{
    for (int use = 0; use < WEFT_USE_COUNT; use++) {
        struct weft_extent *extent = &all->extents[use], added = part->extents[use];
        extent->start = added.start < extent->start ? added.start : extent->start;
        extent->end = added.end > extent->end ? added.end : extent->end;
    }
    if (part->element_bytes > all->element_bytes)
        all->element_bytes = part->element_bytes;
}

static void publish(const struct weft_watched *object, unsigned outputs)
{
    const struct weft_usage *usage = object->usage;
    const uint64_t *size = weft_watch.grid->block.global_size;
    if (usage->block && is_output(usage))
        usage->block->writer = (struct weft_writer){weft_watch.caller, size[0] * size[1] * size[2],
                                                    usage->element_bytes, outputs == 1};
    struct weft_extent written = usage->extents[WEFT_WRITES];
    /* Only after a launch that was large enough to have folded, beside which this costs little. */
    if (object->labels && written.end && object->history && object->history->summaries)
        weft_shadow_trim(object->labels + (written.start - object->start),
                         written.end - written.start);
    for (int use = 0; use < WEFT_USE_COUNT; use++)
        touch(object, use);
}

void weft_publish_usages(void)
{
    unsigned outputs = 0;
    for (uint64_t i = 0; i < weft_watch.object_count; i++) {
        for (struct weft_runner *runner = weft_watch.runners; runner; runner = runner->next)
            merge(&weft_watch.usages[i], &runner->usages[i]);
        outputs += is_output(&weft_watch.usages[i]);
    }
    for (const struct weft_watched *object = weft_watch.found; object; object = object->next)
        outputs += is_output(object->usage);
    for (uint64_t i = 0; i < weft_watch.object_count; i++)
        if (weft_watch.objects[i].usage)
            publish(&weft_watch.objects[i], outputs);
    for (const struct weft_watched *object = weft_watch.found; object; object = object->next)
        publish(object, outputs);
}
