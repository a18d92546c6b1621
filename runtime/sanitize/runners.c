/* Each thread that takes part in a launch has a runner, with its own local memory and work-items.
 */
#include "runtime/os/pages.h"
#include "runtime/os/thread.h"
#include "runtime/sanitize/findings.h"
#include "runtime/sanitize/races.h"

#include <stdlib.h>
#include <string.h>

static weft_thread_key own;
static struct weft_lock lock; /* of weft_watch.runners, and their is_taken */

bool weft_set_up_runners(void)
{
    lock = (struct weft_lock){0};
    static bool has_key;
    return has_key = has_key || weft_thread_key_new(&own, NULL);
}

struct weft_runner *weft_own_runner(void)
{
    return weft_thread_value(own);
}

static void free_runner(struct weft_runner *runner)
{
    for (uint64_t i = 0; runner->objects && i < weft_watch.object_count; i++) {
        if (runner->objects[i].space == WEFT_SPACE_LOCAL) {
            weft_aligned_free(runner->objects[i].labels);
            free(runner->objects[i].history);
        }
    }
    if (runner->tallies)
        weft_free_tallies(runner);
    weft_free_arena(runner);
    weft_aligned_free(runner->objects);
    weft_aligned_free(runner->usages);
    weft_aligned_free(runner->items);
    free(runner->item_bytes);
    free(runner->pointers);
    free(runner->polls);
    free(runner->copies.all);
    free((void *)runner->tallies);
    free(runner->store_origins);
    weft_aligned_free(runner->counts);
    weft_aligned_free(runner);
}

void weft_free_runners(void)
{
    for (struct weft_runner *runner; (runner = weft_watch.runners); free_runner(runner))
        weft_watch.runners = runner->next;
}

/* Zeros, in cache lines that no other thread writes. */
static void *new_array(size_t count, size_t size)
{
    size_t bytes = (count * size / WEFT_CACHE_LINE + 1) * WEFT_CACHE_LINE;
    void *array = weft_aligned_alloc(WEFT_CACHE_LINE, bytes);
    return array ? memset(array, 0, bytes) : NULL;
}

static bool copy_object(struct weft_runner *runner, uint64_t index)
{
    struct weft_watched *object = &runner->objects[index];
    *object = weft_watch.objects[index];
    runner->usages[index] = weft_watch.usages[index];
    if (object->usage)
        object->usage = &runner->usages[index];
    if (object->space != WEFT_SPACE_LOCAL)
        return true;
    uint64_t grain = weft_write_grain(object);
    object->labels = new_array(object->size, 1);
    object->history = grain ? weft_new_local_history(object->size, grain) : NULL;
    return object->labels && (!grain || object->history);
}

static struct weft_runner *new_runner(void)
{
    const struct weft_watch *watch = &weft_watch;
    struct weft_runner *runner = new_array(1, sizeof *runner);
    if (!runner)
        return NULL;
    runner->objects = new_array(watch->object_count, sizeof *runner->objects);
    runner->usages = new_array(watch->object_count, sizeof *runner->usages);
    runner->items = new_array(watch->most_items, sizeof *runner->items);
    runner->item_bytes = malloc((size_t)watch->most_items * watch->largest_access);
    runner->tallies =
        (struct weft_tally **)calloc(watch->table->sites.count + 1, sizeof *runner->tallies);
    runner->store_origins = calloc(watch->table->sites.count + 1, 1);
    runner->counts = new_array(watch->table->counter_count, sizeof *runner->counts);
    bool is_whole = runner->objects && runner->usages && runner->items && runner->item_bytes &&
                    runner->tallies && runner->store_origins && runner->counts;
    for (uint64_t i = 0; is_whole && i < watch->object_count; i++)
        is_whole = copy_object(runner, i);
    if (is_whole)
        return runner;
    free_runner(runner);
    return NULL;
}

struct weft_runner *weft_take_runner(void)
{
    weft_lock(&lock);
    struct weft_runner **link = &weft_watch.runners;
    while (*link && (*link)->is_taken)
        link = &(*link)->next;
    struct weft_runner *runner = *link ? *link : (*link = new_runner());
    if (runner && !(runner->is_taken = weft_thread_set_value(own, runner)))
        runner = NULL;
    weft_unlock(&lock);
    return runner;
}

void weft_put_runner(struct weft_runner *runner)
{
    weft_lock(&lock);
    runner->is_taken = false;
    weft_unlock(&lock);
}

void weft_begin_group(struct weft_runner *runner, uint64_t group)
{
    uint64_t id[3];
    uint32_t size[3];
    weft_group_shape(group, id, size);
    runner->group = group;
    runner->item_count = size[0] * size[1] * size[2];
    runner->unset_read_count = 0;
    runner->idle_steps = runner->turn_steps = *weft_stalled_steps(runner) = 0;
    if (runner->copies.all)
        runner->copies =
            (struct weft_copies){.all = runner->copies.all, .room = runner->copies.room};
    if (runner->pointers)
        weft_forget_pointers(runner->pointers);
    for (uint64_t i = 0; i < weft_watch.object_count; i++) {
        struct weft_watched *object = &runner->objects[i];
        object->cautions &= ~WEFT_MAY_HANG;
        if (object->space == WEFT_SPACE_LOCAL)
            memset(object->labels, WEFT_LABEL_UNSET, object->size);
    }
    weft_time_group(runner);
}

uint64_t weft_rt_sanitize_item(uint64_t local_linear_id)
{
    struct weft_runner *runner = weft_own_runner();
    runner->items[local_linear_id] = (struct weft_item){runner, .index = (uint32_t)local_linear_id};
    return (uintptr_t)&runner->items[local_linear_id];
}
