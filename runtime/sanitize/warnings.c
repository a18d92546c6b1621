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
    [WEFT_COMMAND_BUFFER - WEFT_PLATFORM] = "command buffer",
};

static _Atomic long held[WEFT_COUNT(type_names)];
/* A forked child cannot tell its own objects from its parent's. */
static bool is_forked;

/* Warnings fold if they have the same `identity` and start with the same word. */
static void warn(enum weft_finding_kind kind, const char *identity, const char *message)
{
    if (!weft_looks_for(kind))
        return;
    struct weft_hasher hasher;
    char key[WEFT_KEY_BYTES];
    weft_hash_start(&hasher);
    weft_hash_add_part(&hasher, identity, strlen(identity));
    weft_hash_add_part(&hasher, message, strcspn(message, " "));
    weft_make_key(&hasher, key);
    if (weft_is_new_key(key))
        weft_write_finding(&(struct weft_finding){.kind = kind, .key = key, .message = message});
    else
        weft_write_repeats(key, 1);
}

void weft_check_call_failed(const char *format, const char *message)
{
    warn(WEFT_FINDING_API_ERROR, format, message);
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
        warn(WEFT_FINDING_LEAK, message, message);
}
