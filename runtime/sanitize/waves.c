/* Runs a launch's groups on all cores, and still finds what running them in order would.
 *
 * The groups go in waves. A parallel wave is a speculation: it stands only if no group in it used
 * what another wrote, depended on the order of the groups, or had a finding that is new. Otherwise
 * its writes are undone, and the rest of the launch runs in serial waves, which alone report. Waves
 * are cut by how much memory they touch and never by time, so every run has the same ones. */
#include "runtime/arch/machine.h"
#include "runtime/os/thread.h"
#include "runtime/sanitize/findings.h"
#include "runtime/sanitize/races.h"
#include "runtime/sanitize/turns.h"
#include "runtime/sched/pool.h"

#include <string.h>

enum {
    WORTH_SHARING_NS = 100000,
    MOST_WAVE_GROUPS = 1 << 24, /* claims must tell them apart */
    MOST_GROWTH = 4,
};

struct wave {
    bool (*run_group)(void *state, uint64_t group);
    void *state;
    uint64_t first, count;
};

void weft_leave(struct weft_runner *runner)
{
    weft_watch.is_left = true;
    weft_escape(runner->escape);
}

static void run_group(const struct wave *wave, struct weft_runner *runner, uint64_t group)
{
    weft_begin_group(runner, group);
    if (!wave->run_group(wave->state, group)) {
        weft_watch.has_run_out |= !runner->claim;
        weft_leave(runner);
    }
    weft_retire_copies(runner, true);
}

static void run_in_parallel(const struct wave *wave, struct weft_runner *runner,
                            struct weft_share *share)
{
    for (uint64_t next, end; weft_share_next(share, &next, &end);) {
        for (; next < end; next++) {
            if (atomic_load_explicit(&weft_watch.is_left, memory_order_relaxed))
                return;
            runner->claim = (uint32_t)(next + 1) << WEFT_CLAIM_SHIFT;
            run_group(wave, runner, wave->first + next);
        }
    }
}

static void run_in_order(const struct wave *wave, struct weft_runner *runner)
{
    runner->claim = 0;
    weft_time_wave();
    weft_share_time(runner);
    while (weft_watch.groups_left && !weft_watch.has_run_out && !weft_watch.is_left) {
        if (weft_chunk_count() > weft_chunk_limit()) {
            weft_watch.has_run_out = !weft_fold_chunks();
            weft_time_wave();
        }
        run_group(wave, runner, wave->first + wave->count - weft_watch.groups_left--);
    }
    weft_share_time(runner);
}

struct part {
    const struct wave *wave;
    struct weft_runner *runner;
    struct weft_share *share; /* null in a serial wave */
};

static void run_part(void *state)
{
    const struct part *part = state;
    if (part->share)
        run_in_parallel(part->wave, part->runner, part->share);
    else
        run_in_order(part->wave, part->runner);
}

static void work(void *state, struct weft_share *share)
{
    struct weft_runner *runner = weft_take_runner();
    if (!runner) {
        weft_watch.has_run_out |= !share;
        weft_watch.is_left = true;
        return;
    }
    /* A kernel that is left does not put back the mode of arithmetic. */
    uint64_t arithmetic = weft_enter_kernel_arithmetic(false);
    weft_try(run_part, &(struct part){state, runner, share}, &runner->escape);
    weft_restore_arithmetic(arithmetic);
    weft_put_runner(runner);
}

static void work_in_order(void *wave)
{
    work(wave, NULL);
}

static void close_wave(bool stands)
{
    for (struct weft_runner *runner = weft_watch.runners; runner; runner = runner->next) {
        weft_close_tallies(runner, stands);
        for (uint32_t i = 0; stands && i < weft_watch.table->counter_count; i++)
            weft_watch.counts[i] += runner->counts[i];
        memset(runner->counts, 0, weft_watch.table->counter_count * sizeof *runner->counts);
    }
    weft_watch.is_left = false;
}

static bool try_in_parallel(struct wave *wave)
{
    weft_pool_run(&(struct weft_range){work, wave, wave->count, WEFT_UNKNOWN_COST,
                                       weft_watch.grid->max_threads});
    bool stands = !weft_watch.is_left;
    if (!stands)
        weft_undo_chunks();
    close_wave(stands);
    return stands;
}

static bool has_lasting_effects(const struct weft_kernel_description *kernel)
{
    for (size_t i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].kind == WEFT_ARGUMENT_PIPE)
            return true;
    return kernel->flags & (WEFT_KERNEL_USES_PRINTF | WEFT_KERNEL_ENQUEUES);
}

/* How many groups would touch half as many chunks as are allowed, if `groups` touch `chunks`. */
static uint64_t wave_size(uint64_t groups, uint64_t chunks)
{
    double size = (double)groups * (double)weft_chunk_limit() / 2 / (double)(chunks + 1);
    return size < 1 ? 1 : size < MOST_WAVE_GROUPS ? (uint64_t)size : MOST_WAVE_GROUPS;
}

void weft_run_waves(bool (*run)(void *state, uint64_t group), void *state)
{
    const struct weft_grid *grid = weft_watch.grid;
    const uint64_t *counts = grid->block.group_count, total = counts[0] * counts[1] * counts[2];
    struct wave wave = {run, state, 0, wave_size(total, weft_possible_chunks())};
    /* One wave has the same findings either way, so only then may time decide. */
    bool is_parallel = total > 1 && !has_lasting_effects(grid->jit->kernel) &&
                       (wave.count < total ||
                        (grid->max_threads > 1 && weft_grid_expected_ns(grid) >= WORTH_SHARING_NS));
    while (is_parallel) {
        wave.count = wave.count < total - wave.first ? wave.count : total - wave.first;
        if (!try_in_parallel(&wave))
            break;
        if ((wave.first += wave.count) == total)
            return;
        uint64_t next = wave_size(wave.count, weft_chunk_count());
        wave.count = next < MOST_GROWTH * wave.count ? next : MOST_GROWTH * wave.count;
        if ((weft_watch.has_run_out = !weft_fold_chunks()))
            return;
    }
    weft_watch.groups_left = wave.count = total - wave.first;
    weft_work_in_turns(work_in_order, &wave);
    close_wave(true);
}
