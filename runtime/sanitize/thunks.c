/* Wraps each entry point, so that the sanitizer knows which call a thread is in. */
#include "runtime/os/faults.h"
#include "runtime/sanitize/calls.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/loans.h"

/* Every argument and result of OpenCL's functions is an integer or a pointer, and none takes over
 * 16. In each calling convention that Weft meets, each of those fills a register or a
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
