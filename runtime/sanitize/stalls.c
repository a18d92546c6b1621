/* Checked groups run in order, and launches one at a time, so a wait for a later one would never
 * end. It shows as reads of values that do not change. A long loop that tests a flag looks the
 * same, so the groups first take turns, and a launch is ended only if that cannot be enough. */
#include "runtime/memory/memory.h"
#include "runtime/sanitize/findings.h"
#include "runtime/sanitize/races.h"
#include "runtime/sanitize/turns.h"

#include <stdlib.h>
#include <string.h>

enum {
    POLL_PLACES = 4093, /* a prime, for flags at any stride */
    /* An atomic or volatile read is a step. The first after a barrier is one for each work-item. */
    STEPS_OF_A_TURN = 1 << 10,
    STEPS_OF_A_STALL = 1 << 24,
    STEPS_OF_A_HANG = 4 * STEPS_OF_A_STALL,
};

struct weft_poll {
    uint64_t address, value;
};

/* Returns the steps since a read last saw a change. */
static uint64_t count_stalled(const struct weft_access *access, uint64_t steps)
{
    struct weft_runner *runner = access->item->runner;
    if (!runner->polls && !(runner->polls = calloc(POLL_PLACES, sizeof *runner->polls)))
        return 0;
    struct weft_poll now = {access->address, 0};
    memcpy(&now.value, (const void *)access->address,
           access->size < sizeof now.value ? access->size : sizeof now.value);
    struct weft_poll *last = &runner->polls[access->address / sizeof(uint32_t) % POLL_PLACES];
    uint64_t *stalled = weft_stalled_steps(runner);
    if (last->address == now.address)
        *stalled = last->value == now.value ? *stalled + steps : 0;
    *last = now;
    return *stalled;
}

static void report_stall(const struct weft_access *access)
{
    struct weft_runner *runner = access->item->runner;
    if (!weft_is_news(runner, access->site, WEFT_FINDING_STALL, WEFT_NO_SITE))
        return;
    struct weft_phrase who = weft_name_owner(runner->group, access->item->index);
    weft_send_news(
        &(struct weft_finding){
            .message = "a group keeps reading a value that does not change",
            .item = who.text,
            .note = weft_watch.groups_left
                        ? "it may be waiting for a later group, so the groups now take turns, and "
                          "the rest of the launch is not checked for races in global memory"
                        : "if it waits for another launch, that cannot start while this one is "
                          "checked"},
        (struct weft_place){0});
}

static void take_turns(struct weft_runner *runner)
{
    runner->turn_steps = 0;
    weft_share_time(runner);
    weft_pass_turn(weft_watch.groups_left);
    weft_share_time(runner);
    if (weft_watch.is_left)
        weft_leave(runner);
}

void weft_suspect_hang(struct weft_runner *runner)
{
    for (uint64_t i = 0; i < weft_watch.object_count; i++)
        runner->objects[i].cautions |= WEFT_MAY_HANG;
}

void weft_note_work(struct weft_runner *runner)
{
    uint64_t *stalled = weft_stalled_steps(runner);
    *stalled = *stalled < STEPS_OF_A_STALL ? *stalled : STEPS_OF_A_STALL;
}

void weft_watch_for_stall(const struct weft_access *access)
{
    struct weft_runner *runner = access->item->runner;
    bool is_untracked = access->object == &weft_watch.untracked;
    if ((access->object->space != WEFT_SPACE_GLOBAL && !is_untracked) || !weft_launch_may_wait)
        return;
    uint64_t steps = runner->polled_barrier == runner->clock.barrier ? 1 : runner->item_count;
    runner->polled_barrier = runner->clock.barrier;
    uint64_t stalled = count_stalled(access, steps);
    if (stalled >= STEPS_OF_A_STALL) {
        weft_require_order(runner);
        weft_suspect_hang(runner);
        bool holds_up_others = weft_watch.groups_left || weft_waiting_launches;
        bool may_await_host =
            is_untracked || (access->object->usage && weft_is_the_hosts(access->object->usage));
        if (!weft_watch.has_stalled && (holds_up_others || !may_await_host)) {
            report_stall(access);
            weft_watch.has_stalled = true;
            weft_watch.takes_turns = weft_watch.groups_left;
        }
        if (stalled >= STEPS_OF_A_HANG && holds_up_others && !may_await_host) {
            weft_report_incomplete(runner, "the launch was ended, since it seems to wait for a "
                                           "group or launch that cannot start");
            weft_leave(runner);
        }
    }
    if (weft_watch.takes_turns && (runner->turn_steps += steps) >= STEPS_OF_A_TURN)
        take_turns(runner);
}
