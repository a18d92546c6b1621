#include "runtime/sanitize/calls.h"

#include "runtime/os/faults.h"
#include "runtime/os/process.h"
#include "runtime/os/thread.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/loans.h"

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

/* Every argument and result of OpenCL's functions is an integer or a pointer, and none takes over
 * 16. In the calling conventions of x86-64 and AArch64 Linux each of those fills a register or a
 * word of the stack, which the caller clears away. So one signature can pass any call on. */
typedef uintptr_t word;
#define PARAMETERS                                                                          \
    word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, \
        word l, word m, word n, word o, word p
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p
typedef word entry_point(PARAMETERS);

#define EIGHT(X, p) X(p##0) X(p##1) X(p##2) X(p##3) X(p##4) X(p##5) X(p##6) X(p##7)
#define SIXTY_FOUR(X, p) \
    EIGHT(X, p##0)       \
    EIGHT(X, p##1)       \
    EIGHT(X, p##2) EIGHT(X, p##3) EIGHT(X, p##4) EIGHT(X, p##5) EIGHT(X, p##6) EIGHT(X, p##7)
/* X(an index in octal) */
#define THUNKS(X) SIXTY_FOUR(X, 00) SIXTY_FOUR(X, 01) SIXTY_FOUR(X, 02) SIXTY_FOUR(X, 03)

static struct {
    const char *name;
    entry_point *function;
} wrapped[4 * 64];

__attribute__((noinline)) static word pass_on(PARAMETERS, size_t index, void *return_address)
{
    struct weft_activity activity = {.call = wrapped[index].name, .return_address = return_address};
    weft_begin_activity(&activity);
    weft_give_thread_fault_stack();
    weft_report_faults();
    word result = wrapped[index].function(ARGUMENTS);
    if (activity.enqueued)
        weft_await_launch(activity.enqueued);
    weft_end_activity(&activity);
    return result;
}

#define DEFINE_THUNK(index)                                            \
    static word thunk_##index(PARAMETERS)                              \
    {                                                                  \
        return pass_on(ARGUMENTS, index, __builtin_return_address(0)); \
    }
THUNKS(DEFINE_THUNK)

weft_any_function *weft_check_wrap(const char *name, weft_any_function *function)
{
#define NAME_THUNK(index) thunk_##index,
    static entry_point *const thunks[] = {THUNKS(NAME_THUNK)};
    static size_t count;
    if (count == WEFT_COUNT(thunks))
        return function;
    wrapped[count].name = name;
    wrapped[count].function = (entry_point *)function;
    return (weft_any_function *)thunks[count++];
}
