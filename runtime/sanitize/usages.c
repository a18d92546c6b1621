/* What a launch has done with the memory that the host knows. */
#include "runtime/sanitize/watch.h"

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
