#include "runtime/sanitize/lifetimes.h"

#include "runtime/base/object.h"
#include "runtime/queue/callbacks.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/journal.h"

#include <stdlib.h>
#include <string.h>

static _Atomic long held[WEFT_COMMAND_BUFFER - WEFT_PLATFORM + 1];
static bool is_forked;

static bool must_be_released(unsigned type)
{
    return type >= WEFT_CONTEXT && type <= WEFT_COMMAND_BUFFER;
}

long weft_live_queue_count(void)
{
    return held[WEFT_QUEUE - WEFT_PLATFORM];
}

void weft_check_held(struct weft_object *object, int change)
{
    if (!must_be_released(object->type))
        return;
    if (!object->life.made)
        object->life.made = weft_caller();
    if (change < 0)
        object->life.released = weft_caller();
    held[object->type - WEFT_PLATFORM] += change;
    weft_count_holdings(object->life.made, change);
}

/* An event that the application never had needs no quarantine. */
void weft_check_free_object(struct weft_object *object)
{
    static _Atomic(struct weft_object *) quarantine[WEFT_QUARANTINED_OBJECTS];
    static _Atomic size_t turn;
    free(object->life.state);
    object->life.state = NULL;
    if (object->life.made)
        object = atomic_exchange(&quarantine[turn++ % WEFT_COUNT(quarantine)], object);
    if (object)
        explicit_bzero(&object->life, sizeof object->life);
    free(object);
}

void weft_report_released(const char *message, const char *verb, const struct weft_caller *released,
                          const struct weft_caller *made)
{
    struct weft_activity *activity = weft_activity();
    if (activity && activity->is_explained)
        return;
    if (activity)
        activity->is_explained = weft_looks_for(WEFT_FINDING_RELEASED);
    weft_report(
        &(struct weft_finding){
            WEFT_FINDING_RELEASED, message,
            .stacks = {{"used by", weft_caller()}, {verb, released}, {"made by", made}}},
        message);
}

void weft_check_stale(const struct weft_object *object, unsigned type)
{
    if (object->dispatch != weft_object_dispatch || !must_be_released(type) || object->app_refs ||
        (object->type && object->type != type) || !object->life.released)
        return;
    weft_report_released(weft_say("%s uses %s %s that has been released", weft_caller()->call,
                                  type == WEFT_EVENT ? "an" : "a", weft_type_noun(type))
                             .text,
                         "released by", object->life.released, object->life.made);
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
    weft_await_callbacks(NULL);
    char message[512] = "never released:";
    size_t start = strlen(message), length = start;
    for (size_t i = 0; i < WEFT_COUNT(held); i++) {
        long count = held[i];
        if (count > 0)
            length += snprintf(message + length, sizeof message - length, "%s %ld %s%s",
                               length > start ? "," : "", count, weft_type_noun(WEFT_PLATFORM + i),
                               count == 1 ? "" : "s");
    }
    if (length > start)
        weft_report(&(struct weft_finding){WEFT_FINDING_LEAK, message,
                                           .stacks = {{"the most are made by", weft_top_holder()}}},
                    message);
}
