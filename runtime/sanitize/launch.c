#include "runtime/sanitize/check.h"
#include "runtime/sanitize/journal.h"
#include "runtime/sanitize/races.h"
#include "runtime/sanitize/shadow.h"

#include <stdlib.h>

enum { LARGEST_PIXEL = 16 };

struct weft_watch weft_watch;
atomic_bool weft_launch_may_wait;
atomic_uint weft_waiting_launches;
static struct weft_lock launch_lock;

/* In a forked child, which lacks the threads that were running it. */
void weft_abandon_launch(void)
{
    weft_abandon_histories();
    weft_set_up_runners();
    weft_watch = (struct weft_watch){0};
    launch_lock = (struct weft_lock){0};
    weft_waiting_launches = 0;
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
    struct weft_watch *watch = &weft_watch;
    *watch = (struct weft_watch){
        .grid = grid,
        .table = table,
        .sites = (const void *)weft_table_text(table, table->sites.offset),
        .variables = (const void *)weft_table_text(table, table->variables.offset),
        .caller = weft_caller(),
        .most_items = local[0] * local[1] * local[2],
        .largest_access = sizeof(struct weft_access) + LARGEST_PIXEL, /* for images.c */
    };
    for (uint32_t i = 0; i < table->sites.count; i++)
        if (watch->sites[i].kind <= WEFT_SITE_ATOMIC_UPDATE &&
            watch->sites[i].size > watch->largest_access)
            watch->largest_access = watch->sites[i].size;
    watch->zeros = calloc(watch->largest_access, 1);
    watch->counts = calloc(table->counter_count + 1, sizeof *watch->counts);
    weft_start_clocks();
    return watch->zeros && watch->counts && weft_watch_objects();
}

static void end(void)
{
    struct weft_watch *watch = &weft_watch;
    weft_publish_usages();
    if (watch->counts && watch->table->counter_count)
        weft_add_coverage(watch->grid->jit, watch->table, watch->counts);
    weft_free_runners();
    weft_free_objects();
    weft_free_histories();
    free(watch->zeros);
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

bool weft_check_launch(const struct weft_grid *grid, const void *table, bool may_wait,
                       unsigned most_helpers, bool (*run_group)(void *state, uint64_t group),
                       void *state)
{
    weft_waiting_launches++;
    weft_lock(&launch_lock);
    weft_waiting_launches--;
    weft_launch_may_wait = may_wait;
    note_first_launch();
    bool had_room = begin(grid, table);
    weft_watch.most_helpers = most_helpers;
    if (had_room)
        weft_run_waves(run_group, state);
    had_room &= !weft_watch.has_run_out;
    if (!had_room)
        weft_report_no_room(
            weft_say("to check kernel '%.200s'", weft_kernel_label(grid->jit->kernel)).text);
    end();
    weft_launch_may_wait = false;
    weft_unlock(&launch_lock);
    return had_room;
}
