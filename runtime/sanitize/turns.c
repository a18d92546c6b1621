#include "runtime/sanitize/turns.h"

#include "runtime/base/list.h"
#include "runtime/os/thread.h"
#include "runtime/sanitize/calls.h"
#include "runtime/sanitize/watch.h"

struct sleeper {
    struct weft_link link;
    _Atomic uint32_t has_turn;
};

/* For whoever has the turn. */
static struct {
    void (*work)(void *state);
    void *state;
    const struct weft_activity *activity;
    struct weft_list sleepers;
    unsigned added_threads;
} turns;

static void wake_next(void)
{
    struct sleeper *next = WEFT_ITEM_OF(turns.sleepers.first, struct sleeper, link);
    weft_list_remove(&turns.sleepers, &next->link);
    next->has_turn = true;
    weft_wake(&next->has_turn, 1);
}

static void *thread_main(void *unused)
{
    turns.added_threads++;
    struct weft_activity activity =
        turns.activity ? *turns.activity : (struct weft_activity){.caller = &weft_unknown_caller};
    weft_begin_activity(&activity);
    turns.work(turns.state);
    weft_end_activity(&activity);
    turns.added_threads--;
    wake_next();
    return unused;
}

void weft_pass_turn(bool adds_thread)
{
    struct sleeper self = {0};
    weft_list_append(&turns.sleepers, &self.link);
    if (!adds_thread || turns.added_threads == weft_watch.most_helpers ||
        !weft_thread_start("weft-helper", thread_main, NULL))
        wake_next();
    while (!self.has_turn)
        weft_sleep_on(&self.has_turn, false, WEFT_FOREVER);
}

void weft_work_in_turns(void (*work)(void *state), void *state)
{
    turns = (typeof(turns)){work, state, .activity = weft_activity()};
    work(state);
    while (turns.added_threads)
        weft_pass_turn(false);
}
