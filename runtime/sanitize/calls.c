#include "runtime/sanitize/calls.h"

#include "runtime/os/process.h"
#include "runtime/os/thread.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct weft_lock weft_callers_lock;
const struct weft_caller weft_unknown_caller = {.call = "", .test = ""};
static weft_thread_key innermost;

struct kept {
    struct weft_caller caller;
    _Atomic long holdings;
    struct kept *earlier;
    char test[];
};

/* Under the lock of callers. */
static void *callers;
static struct kept *latest;

bool weft_set_up_calls(void)
{
    /* The first backtrace loads the unwinder, which no lock of ours should be held for. */
    weft_take_backtrace(NULL, (void *[WEFT_MOST_FRAMES]){0});
    return weft_thread_key_new(&innermost, NULL);
}

struct weft_activity *weft_activity(void)
{
    return weft_thread_value(innermost);
}

void weft_begin_activity(struct weft_activity *activity)
{
    activity->outer = weft_activity();
    weft_thread_set_value(innermost, activity);
}

void weft_end_activity(const struct weft_activity *activity)
{
    weft_thread_set_value(innermost, activity->outer);
}

static int compare_callers(const void *left, const void *right)
{
    const struct weft_caller *a = left, *b = right;
    int order = memcmp((const void *)a->frames, (const void *)b->frames, sizeof a->frames);
    order = order ? order : strcmp(a->call, b->call);
    return order ? order : strcmp(a->test, b->test);
}

const struct weft_caller *weft_keep_caller(struct weft_caller wanted)
{
    wanted.test = wanted.test ? wanted.test : weft_environment("PYTEST_CURRENT_TEST");
    wanted.test = wanted.test ? wanted.test : "";
    weft_lock(&weft_callers_lock);
    struct weft_caller **node = (struct weft_caller **)tfind(&wanted, &callers, compare_callers);
    size_t size = strlen(wanted.test) + 1;
    struct kept *copy = node ? NULL : malloc(sizeof *copy + size);
    if (copy) {
        *copy = (struct kept){wanted, 0, latest};
        copy->caller.test = memcpy(copy->test, wanted.test, size);
        if ((node = (struct weft_caller **)tsearch(copy, &callers, compare_callers)))
            latest = copy;
        else
            free(copy);
    }
    const struct weft_caller *kept = node ? *node : &weft_unknown_caller;
    weft_unlock(&weft_callers_lock); /* NOLINT(clang-analyzer-unix.Malloc): the tree has it */
    return kept;
}

void weft_count_holdings(const struct weft_caller *caller, int change)
{
    if (caller != &weft_unknown_caller)
        ((struct kept *)caller)->holdings += change;
}

const struct weft_caller *weft_top_holder(void)
{
    const struct kept *top = NULL;
    weft_lock(&weft_callers_lock);
    for (const struct kept *kept = latest; kept; kept = kept->earlier)
        if (kept->holdings >= (top ? top->holdings : 1))
            top = kept;
    weft_unlock(&weft_callers_lock);
    return top ? &top->caller : NULL;
}

const struct weft_caller *weft_caller(void)
{
    struct weft_activity *activity = weft_activity();
    if (!activity)
        return &weft_unknown_caller;
    if (!activity->caller) {
        struct weft_caller wanted = {.call = activity->call};
        wanted.frame_count = weft_take_backtrace(activity->return_address, wanted.frames);
        activity->caller = weft_keep_caller(wanted);
    }
    return activity->caller;
}
