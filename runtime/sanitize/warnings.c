/* Findings about the application's use of the API. */
#include "runtime/base/object.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/journal.h"

#include <string.h>

static const char *const type_names[] = {
    [WEFT_CONTEXT - WEFT_PLATFORM] = "context",
    [WEFT_QUEUE - WEFT_PLATFORM] = "command queue",
    [WEFT_EVENT - WEFT_PLATFORM] = "event",
    [WEFT_MEMORY - WEFT_PLATFORM] = "memory object",
    [WEFT_SAMPLER - WEFT_PLATFORM] = "sampler",
    [WEFT_PROGRAM - WEFT_PLATFORM] = "program",
    [WEFT_KERNEL - WEFT_PLATFORM] = "kernel",
    [WEFT_SEMAPHORE - WEFT_PLATFORM] = "semaphore",
    [WEFT_COMMAND_BUFFER - WEFT_PLATFORM] = "command buffer",
};

static _Atomic long held[WEFT_COUNT(type_names)];
/* A forked child cannot tell its own objects from its parent's. */
static bool is_forked;

/* The codes by which a query says that there is no such thing. */
static bool is_probe(const char *call, const char *format, const char *message)
{
    return strstr(message, "CL_DEVICE_NOT_FOUND") == message ||
           (strstr(call, "clGet") == call &&
            (strstr(format, "param_name") || strstr(message, "_INFO_NOT_AVAILABLE")));
}

void weft_check_call_failed(const char *format, const char *message)
{
    const struct weft_caller *caller = weft_caller();
    if (is_probe(caller->call, format, message))
        return;
    struct weft_phrase whole =
        weft_say("%s%s%s", caller->call, *caller->call ? " failed with " : "", message);
    weft_report(
        &(struct weft_finding){WEFT_FINDING_API_ERROR, whole.text, .stacks = {{"in", caller}}},
        format);
}

void weft_check_held(unsigned type, int change)
{
    if (type - WEFT_PLATFORM < WEFT_COUNT(held))
        atomic_fetch_add_explicit(&held[type - WEFT_PLATFORM], change, memory_order_relaxed);
}

void weft_forget_held_objects(void)
{
    is_forked = true;
}

/* After the application's exit handlers and static destructors, which may release objects. */
__attribute__((destructor)) static void report_leaks(void)
{
    if (!weft_checks || is_forked)
        return;
    char message[512] = "never released:";
    size_t start = strlen(message), length = start;
    for (size_t i = 0; i < WEFT_COUNT(held); i++) {
        long count = held[i];
        if (count > 0 && type_names[i])
            length +=
                snprintf(message + length, sizeof message - length, "%s %ld %s%s",
                         length > start ? "," : "", count, type_names[i], count == 1 ? "" : "s");
    }
    if (length > start)
        weft_report(&(struct weft_finding){WEFT_FINDING_LEAK, .message = message}, message);
}
