#include "runtime/jit/variants.h"

#include "abi/facts.h"
#include "abi/image.h"
#include "runtime/arch/cpu.h"
#include "runtime/base/allowance.h"
#include "runtime/base/profile.h"
#include "runtime/base/settings.h"
#include "runtime/jit/plan.h"
#include "runtime/jit/request.h"
#include "runtime/os/stream.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(WEFT_FLAG_FACTS == (WEFT_FACT_SMALL_IDS | WEFT_FACT_SMALL_BUFFERS |
                                   WEFT_FACT_DISJOINT_BUFFERS | WEFT_FACT_ZERO_OFFSET),
               "flags are the first facts");

enum { LOCAL_SIZE_BITS = 16 };

static bool is_base_argument(const struct weft_argument_description *argument)
{
    return argument->kind == WEFT_ARGUMENT_IMAGE || argument->kind == WEFT_ARGUMENT_SAMPLER;
}

static bool is_integer_argument(const struct weft_argument_description *argument)
{
    return argument->kind == WEFT_ARGUMENT_VALUE && argument->is_integer && argument->size <= 8;
}

struct weft_jit_kernel *weft_jit_kernel_new(struct weft_module *module,
                                            const struct weft_kernel_description *kernel)
{
    struct weft_jit_kernel made = {.module = module,
                                   .kernel = kernel,
                                   .fact_count = WEFT_FIRST_ARGUMENT_FACT,
                                   .base_facts = WEFT_FACT_SMALL_IDS | WEFT_FACT_SMALL_BUFFERS};
    for (uint32_t i = 0; i < kernel->argument_count && made.fact_count < WEFT_MAX_FACTS; i++) {
        if (is_base_argument(&kernel->arguments[i]))
            made.base_facts |= UINT64_C(1) << made.fact_count;
        else if (!is_integer_argument(&kernel->arguments[i]))
            continue;
        made.sources[made.fact_count++ - WEFT_FIRST_ARGUMENT_FACT].index = i;
    }
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        for (size_t n = 0; n < kernel->arguments[i].field_count && made.fact_count < WEFT_MAX_FACTS;
             n++)
            made.sources[made.fact_count++ - WEFT_FIRST_ARGUMENT_FACT] =
                (struct weft_fact_source){i, kernel->arguments[i].fields[n]};
    struct weft_jit_kernel *jit = calloc(1, sizeof made + made.fact_count * sizeof *made.history);
    if (jit)
        memcpy(jit, &made, sizeof made);
    return jit;
}

static void free_variant(struct weft_variant *variant)
{
    free(variant->changes);
    free(variant->untried);
    free(variant);
}

void weft_jit_kernel_free(struct weft_jit_kernel *jit)
{
    for (struct weft_variant *variant = jit ? jit->newest : NULL; variant;) {
        struct weft_variant *older = variant->older;
        weft_code_unload(&variant->code);
        free_variant(variant);
        variant = older;
    }
    free(jit);
}

static uint64_t argument_value(const struct weft_argument_description *argument,
                               struct weft_field_description field, const void *arguments)
{
    const void *place = (const char *)arguments + argument->offset + field.offset;
    size_t size = field.size ? field.size : argument->size;
    if (argument->kind == WEFT_ARGUMENT_IMAGE)
        return (*(const struct weft_image_descriptor *const *)place)->format;
    if (size == sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, place, sizeof word);
        return word;
    }
    uint64_t value = 0;
    memcpy(&value, place, size);
    return value;
}

void weft_collect_facts(const struct weft_jit_kernel *jit, const struct weft_launch *launch,
                        uint32_t flags, struct weft_launch_facts *facts)
{
    facts->held = (UINT64_MAX >> (WEFT_MAX_FACTS - jit->fact_count) & ~WEFT_FLAG_FACTS) | flags;
    uint64_t local_size = 0;
    for (int axis = 0; axis < 3; axis++) {
        local_size |= (uint64_t)launch->enqueued_local_size[axis] << axis * LOCAL_SIZE_BITS;
        facts->values[WEFT_GLOBAL_SIZE_FACT + axis] = launch->global_size[axis];
        if (launch->global_size[axis] < launch->enqueued_local_size[axis])
            facts->held &= ~WEFT_LOCAL_SIZE_FACTS;
    }
    facts->values[WEFT_LOCAL_SIZE_FACT] = local_size;
    for (unsigned fact = WEFT_FIRST_ARGUMENT_FACT; fact < jit->fact_count; fact++) {
        struct weft_fact_source source = jit->sources[fact - WEFT_FIRST_ARGUMENT_FACT];
        facts->values[fact] =
            argument_value(&jit->kernel->arguments[source.index], source.field, launch->arguments);
    }
}

static bool suits(const struct weft_variant *variant, const struct weft_launch_facts *facts,
                  uint64_t usable)
{
    if (variant->assumed & ~(facts->held & usable))
        return false;
    WEFT_FOR_EACH_FACT (fact, variant->assumed & ~WEFT_FLAG_FACTS)
        if (variant->values[fact] != facts->values[fact])
            return false;
    return true;
}

static int specificity(const struct weft_variant *variant)
{
    return __builtin_popcountll(variant->assumed) + variant->hot;
}

const struct weft_variant *weft_variant_best(const struct weft_jit_kernel *jit,
                                             const struct weft_launch_facts *facts, uint64_t usable)
{
    const struct weft_variant *best = NULL;
    for (const struct weft_variant *variant =
             atomic_load_explicit(&jit->newest, memory_order_acquire);
         variant; variant = variant->older)
        if (!variant->on_trial && suits(variant, facts, usable) &&
            (!best || specificity(variant) > specificity(best)))
            best = variant;
    return best;
}

/* A request for a kernel, with what it points to. */
struct kernel_request {
    struct weft_request request;
    struct weft_input input;
    union {
        struct weft_facts facts;
        char room[sizeof(struct weft_facts) + WEFT_MAX_FACTS * sizeof(struct weft_argument_fact)];
    };
};

static void write_facts(const struct weft_jit_kernel *jit, struct weft_variant_order order,
                        struct weft_facts *facts)
{
    facts->flags = (order.assumed & WEFT_FLAG_FACTS) | (order.hot ? WEFT_FACT_HOT : 0);
    facts->threads = order.hot ? weft_compute_units() : 0;
    for (int axis = 0; axis < 3; axis++) {
        if (order.assumed & WEFT_LOCAL_SIZE_FACTS)
            facts->local_size[axis] =
                (uint16_t)(order.values[WEFT_LOCAL_SIZE_FACT] >> axis * LOCAL_SIZE_BITS);
        if ((order.assumed & WEFT_GLOBAL_SIZE_FACTS) == WEFT_GLOBAL_SIZE_FACTS)
            facts->global_size[axis] = order.values[WEFT_GLOBAL_SIZE_FACT + axis];
    }
    WEFT_FOR_EACH_FACT (nth, order.assumed >> WEFT_FIRST_ARGUMENT_FACT)
        facts->arguments[facts->argument_count++] =
            (struct weft_argument_fact){.index = jit->sources[nth].index,
                                        .offset = jit->sources[nth].field.offset,
                                        .size = jit->sources[nth].field.size,
                                        .value = order.values[WEFT_FIRST_ARGUMENT_FACT + nth]};
}

static struct weft_request *write_request(const struct weft_jit_kernel *jit,
                                          struct weft_variant_order order,
                                          struct kernel_request *out)
{
    memset(out, 0, sizeof *out);
    write_facts(jit, order, &out->facts);
    out->input.binary = (struct weft_bytes){jit->module->bytes, jit->module->size};
    out->request = (struct weft_request){
        .kind = WEFT_REQUEST_KERNEL,
        .inputs = &out->input,
        .input_count = 1,
        .kernel = jit->kernel->name,
        .label = weft_kernel_label(jit->kernel),
        .target = weft_cpu()->target,
        .facts = {&out->facts,
                  sizeof out->facts + out->facts.argument_count * sizeof *out->facts.arguments},
        .plan = weft_forced_plan(),
        .changes = order.changes,
        .dump_stages = weft_setting(WEFT_SETTING_DUMP),
    };
    return &out->request;
}

static void log_variant(const struct weft_jit_kernel *jit, const struct weft_variant *variant)
{
    static const char *const names[] = {"small-ids",   "small-buffers", "disjoint-buffers",
                                        "zero-offset", "local-size",    "global-size"};
    FILE *log = weft_output_open(stderr);
    if (!log)
        return;
    void *begun = weft_stream_begin(log);
    fprintf(log, "weft: %s variant of %s:",
            variant->on_trial ? "candidate"
            : variant->hot    ? "specialised"
                              : "general",
            weft_kernel_label(jit->kernel));
    WEFT_FOR_EACH_FACT (fact, variant->assumed) {
        if (fact < sizeof names / sizeof *names)
            fprintf(log, " %s", names[fact]);
        if (fact < WEFT_FIRST_ARGUMENT_FACT)
            continue;
        struct weft_fact_source source = jit->sources[fact - WEFT_FIRST_ARGUMENT_FACT];
        fprintf(log, " argument-%u", source.index);
        if (source.field.size)
            fprintf(log, "+%u", source.field.offset);
        fprintf(log, "=%llu", (unsigned long long)variant->values[fact]);
    }
    fprintf(log, "%s%s\n", variant->changes ? ", with " : "",
            variant->changes ? variant->changes : "");
    weft_stream_end(log, begun);
    weft_output_close(stderr, log);
}

static struct weft_variant *new_variant(const struct weft_jit_kernel *jit,
                                        struct weft_variant_order order,
                                        const struct weft_reply *reply)
{
    struct weft_variant *variant =
        calloc(1, sizeof *variant + jit->fact_count * sizeof *variant->values);
    if (!variant)
        return NULL;
    variant->hot = order.hot;
    variant->on_trial = order.changes;
    variant->assumed = order.assumed;
    WEFT_FOR_EACH_FACT (fact, order.assumed & ~WEFT_FLAG_FACTS)
        variant->values[fact] = order.values[fact];
    variant->untried = *reply->alternatives ? strdup(reply->alternatives) : NULL;
    if (!*reply->changes || (variant->changes = strdup(reply->changes)))
        return variant;
    free_variant(variant);
    return NULL;
}

static struct weft_variant *add_variant(struct weft_jit_kernel *jit,
                                        struct weft_variant_order order,
                                        const struct weft_reply *reply,
                                        struct weft_compile_failure *failure)
{
    bool compiled = reply->status == WEFT_REPLY_OK;
    struct weft_variant *variant = compiled ? new_variant(jit, order, reply) : NULL;
    struct weft_code_failure unloadable;
    if (!variant || !weft_code_load(&variant->code, reply->object.data, reply->object.size,
                                    weft_kernel_label(jit->kernel), &unloadable)) {
        snprintf(failure->reason, sizeof failure->reason, "%s",
                 variant    ? unloadable.reason
                 : compiled ? "the host is out of memory"
                            : reply->log);
        if (variant)
            free_variant(variant);
        return NULL;
    }
    struct kernel_request room;
    order.changes = variant->changes;
    weft_profile_code(write_request(jit, order, &room), &jit->module->binary.checksum,
                      reply->object,
                      (struct weft_bytes){variant->code.mapping, variant->code.mapping_size},
                      (uintptr_t)variant->code.entry);
    if (weft_setting_lists(WEFT_SETTING_LOG, "variants"))
        log_variant(jit, variant);
    variant->older = jit->newest;
    while (!atomic_compare_exchange_weak(&jit->newest, &variant->older, variant))
        continue;
    return variant;
}

struct weft_variant *weft_variant_compile(struct weft_jit_kernel *jit,
                                          struct weft_variant_order order,
                                          enum weft_priority priority,
                                          struct weft_compile_failure *failure)
{
    uint64_t began = weft_now_ns();
    struct kernel_request room;
    struct weft_answer answer;
    weft_request_answer(write_request(jit, order, &room), &jit->module->binary.checksum, priority,
                        &answer);
    atomic_store_explicit(&jit->compile_ns, weft_now_ns() - began, memory_order_relaxed);
    struct weft_variant *variant = add_variant(jit, order, &answer.reply, failure);
    weft_answer_free(&answer);
    return variant;
}

struct weft_variant *weft_variant_recall(struct weft_jit_kernel *jit,
                                         struct weft_variant_order order)
{
    struct kernel_request room;
    struct weft_answer answer;
    if (!weft_request_recall(write_request(jit, order, &room), &jit->module->binary.checksum,
                             &answer))
        return NULL;
    struct weft_compile_failure failure;
    struct weft_variant *variant = add_variant(jit, order, &answer.reply, &failure);
    weft_answer_free(&answer);
    return variant;
}

void weft_variant_remember(const struct weft_jit_kernel *jit, const struct weft_variant *variant)
{
    struct weft_variant_order order = {variant->values, variant->assumed, true, variant->changes};
    struct kernel_request room;
    struct weft_request *request = write_request(jit, order, &room);
    struct weft_answer answer;
    if (!weft_request_recall(request, &jit->module->binary.checksum, &answer))
        return;
    struct weft_reply reply = answer.reply;
    reply.alternatives = variant->untried;
    request->changes = NULL;
    weft_request_remember(request, &jit->module->binary.checksum, &reply);
    weft_answer_free(&answer);
}

/* A note is stored as the object of a request with no facts, which no variant makes. */
static struct weft_request *request_for_note(const struct weft_jit_kernel *jit,
                                             struct kernel_request *room)
{
    write_request(jit, (struct weft_variant_order){0}, room)->facts.size = 0;
    return &room->request;
}

bool weft_recall_note(const struct weft_jit_kernel *jit, void *note, size_t size)
{
    struct kernel_request room;
    struct weft_answer answer;
    if (!weft_request_recall(request_for_note(jit, &room), &jit->module->binary.checksum, &answer))
        return false;
    bool fits = answer.reply.object.size == size;
    if (fits)
        memcpy(note, answer.reply.object.data, size);
    weft_answer_free(&answer);
    return fits;
}

void weft_remember_note(const struct weft_jit_kernel *jit, const void *note, size_t size)
{
    struct kernel_request room;
    weft_request_remember(request_for_note(jit, &room), &jit->module->binary.checksum,
                          &(struct weft_reply){.status = WEFT_REPLY_OK, .object = {note, size}});
}
