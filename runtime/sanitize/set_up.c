#include "runtime/base/settings.h"
#include "runtime/os/fork.h"
#include "runtime/os/process.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/journal.h"
#include "runtime/sanitize/lifetimes.h"
#include "runtime/sanitize/loans.h"
#include "runtime/sanitize/watch.h"

uint32_t weft_checks;
static uint32_t disabled_kinds;

const char *const weft_finding_names[] = {
#define X(constant, name, ...) name,
    WEFT_FINDING_KINDS(X)
#undef X
};

bool weft_looks_for(enum weft_finding_kind kind)
{
    return !(disabled_kinds >> kind & 1);
}

static unsigned process;

static void at_fork(enum weft_fork_stage stage)
{
    weft_hold_across_fork(&weft_order_lock, stage);
    weft_hold_across_fork(&weft_journal_lock, stage);
    weft_hold_across_fork(&weft_blocks_lock, stage);
    weft_hold_across_fork(&weft_callers_lock, stage);
    if (stage != WEFT_IN_CHILD)
        return;
    weft_abandon_launch();
    /* An exit on Windows also leaves one thread, which has still to report these. */
    if (process == weft_process_id())
        return;
    process = weft_process_id();
    weft_abandon_loans();
    weft_forget_held_objects();
}

uint32_t weft_sanitize_flags(void)
{
    if (!weft_setting(WEFT_SETTING_CHECK_FOLDER))
        return 0;
    return WEFT_SANITIZE_FAULTS |
           (weft_setting(WEFT_SETTING_CHECK_COVERAGE) ? WEFT_SANITIZE_COVERAGE : 0);
}

void weft_check_set_up(void)
{
    if (!weft_sanitize_flags() || !weft_set_up_calls() || !weft_set_up_runners())
        return;
    process = weft_process_id();
    for (unsigned kind = 0; kind < WEFT_FINDING_KIND_COUNT; kind++)
        if (weft_setting_lists(WEFT_SETTING_CHECK_DISABLE, weft_finding_names[kind]))
            disabled_kinds |= 1U << kind;
    weft_watch_forks(WEFT_FORK_SANITIZER, at_fork);
    weft_checks = weft_sanitize_flags();
}
