#include "runtime/sanitize/check.h"
#include "runtime/sanitize/findings.h"
#include "runtime/sanitize/journal.h"
#include "runtime/sanitize/races.h"

#include <stdlib.h>
#include <string.h>

struct weft_watch weft_watch;
static struct weft_lock turn;

/* In a forked child, which lacks the thread that was running it. */
void weft_abandon_launch(void)
{
    for (struct weft_watched *object = weft_watch.found; object; object = object->next)
        object->block->watched = NULL, object->block->history = NULL;
    for (uint64_t i = 0; i < weft_watch.object_count; i++)
        if (weft_watch.objects[i].block)
            weft_watch.objects[i].block->history = NULL;
    weft_watch = (struct weft_watch){0};
    turn = (struct weft_lock){0};
}

void weft_group_shape(uint64_t group, uint64_t id[3], uint32_t size[3])
{
    const struct weft_launch *block = &weft_watch.grid->block;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t count = block->group_count[axis], whole = block->enqueued_local_size[axis];
        id[axis] = group % count;
        group /= count;
        uint64_t left = block->global_size[axis] - id[axis] * whole;
        size[axis] = left < whole ? left : whole;
    }
}

static bool begin(const struct weft_grid *grid, const struct weft_sanitizer_table *table)
{
    const uint32_t *local = grid->block.enqueued_local_size;
    uint32_t most_items = local[0] * local[1] * local[2];
    struct weft_watch *watch = &weft_watch;
    *watch = (struct weft_watch){
        .grid = grid,
        .table = table,
        .sites = (const void *)weft_table_text(table, table->sites.offset),
        .variables = (const void *)weft_table_text(table, table->variables.offset),
        .finds_races = weft_looks_for(WEFT_FINDING_RACE),
    };
    size_t largest = sizeof(uint64_t);
    for (uint32_t i = 0; i < table->sites.count; i++)
        largest = watch->sites[i].size > largest ? watch->sites[i].size : largest;
    watch->zeros = calloc(largest, 1);
    watch->items = calloc(most_items + 1, sizeof *watch->items);
    watch->tallies = (struct weft_tally **)calloc(table->sites.count + 1, sizeof *watch->tallies);
    watch->counts = calloc(table->counter_count + 1, sizeof *watch->counts);
    weft_start_clock(most_items);
    return watch->zeros && watch->items && watch->tallies && watch->counts && weft_watch_objects();
}

static void begin_group(uint64_t group)
{
    uint64_t id[3];
    uint32_t size[3];
    weft_group_shape(group, id, size);
    weft_watch.group = group;
    weft_watch.item_count = size[0] * size[1] * size[2];
    memset(weft_watch.items, 0, (weft_watch.item_count + 1) * sizeof *weft_watch.items);
    weft_reset_objects();
    weft_time_group();
}

static void end(void)
{
    struct weft_watch *watch = &weft_watch;
    if (watch->tallies)
        weft_close_tallies();
    if (watch->counts && watch->table->counter_count)
        weft_add_coverage(watch->grid->jit, watch->table, watch->counts);
    weft_free_objects();
    weft_stop_clock();
    free(watch->zeros);
    free(watch->items);
    free((void *)watch->tallies);
    free(watch->counts);
    *watch = (struct weft_watch){0};
}

static void note_first_launch(void)
{
    static bool is_noted;
    if (is_noted)
        return;
    is_noted = true;
    struct weft_entry entry;
    weft_entry_open(&entry);
    weft_entry_line(&entry, "launch");
    weft_entry_send(&entry);
}

bool weft_check_launch(const struct weft_grid *grid, const void *table,
                       void (*run_group)(void *state, uint64_t group), void *state)
{
    const uint64_t *counts = grid->block.group_count;
    weft_lock(&turn);
    note_first_launch();
    bool has_begun = begin(grid, table);
    for (uint64_t group = 0; has_begun && group < counts[0] * counts[1] * counts[2]; group++) {
        begin_group(group);
        run_group(state, group);
    }
    end();
    weft_unlock(&turn);
    return has_begun;
}
