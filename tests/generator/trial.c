#include "tests/generator/trial.h"
#include "tests/generator/arithmetic.h"
#include "tests/generator/interpret.h"
#include "tests/generator/print.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { BUFFER_ALIGNMENT = 128, FENCE_BYTE = 0xa5 };

static void set_rules(const struct object *object, const uint8_t *element, uint8_t *rules)
{
    memset(rules, PADDING, element_size(object));
    for (unsigned part = 0; part < part_count(object); part++) {
        struct type type = part_type(object, part);
        unsigned size = scalar_size(type.scalar), offset = part_offset(object, part);
        for (unsigned lane = 0; lane < type.lanes; lane++, offset += size) {
            bool is_nan =
                is_real(type.scalar) && isnan(lane_load(type.scalar, element + offset).real);
            memset(rules + offset,
                   object->is_unspecified ? UNSPECIFIED
                   : !is_nan              ? EXACT
                   : size == 4            ? FLOAT_NAN
                                          : DOUBLE_NAN,
                   size);
        }
    }
}

/* The elements that the kernel uses are put hard against the guard page. Since the buffer must be
 * aligned too, the kernel skips some at its start, or some are left over at its end. */
static void size_buffer(struct trial_argument *argument, const struct object *object, size_t count)
{
    size_t padded = count ? count : 1;
    while (padded * argument->element_size % BUFFER_ALIGNMENT)
        padded++;
    argument->kind = object->guard_before ? BUFFER_AFTER_GUARD : BUFFER_BEFORE_GUARD;
    argument->size = padded * argument->element_size;
    argument->skipped_elements = object->guard_before ? 0 : padded - count;
}

static void fill_buffer(struct trial *trial, const struct trial_argument *argument,
                        const struct memory *memory, const struct object *object)
{
    const struct store *store = &memory->stores[object->index];
    size_t size = argument->element_size, at = argument->start + argument->skipped_elements * size;
    for (size_t i = 0; i < store->count; i++, at += size) {
        initial_element(memory->kernel, object, i, trial->initial + at);
        memcpy(trial->expected + at, store->bytes + i * size, size);
        set_rules(object, trial->expected + at, trial->rules + at);
    }
}

static bool add_argument(struct trial *trial, const struct memory *memory,
                         const struct object *object)
{
    struct trial_argument argument = {.start = trial->data_size, .size = element_size(object)};
    argument.element_size = argument.size;
    memcpy(argument.name, object->name, MAX_NAME);
    if (object->space == LOCAL) {
        argument.kind = LOCAL_ARGUMENT;
        argument.size *= object->length;
    } else if (is_buffer(object)) {
        size_buffer(&argument, object, memory->stores[object->index].count);
    }
    if (trial->argument_count == MAX_ARGUMENTS || argument.size > MAX_DATA - argument.start)
        return false;

    memset(trial->initial + argument.start, FENCE_BYTE, argument.size);
    memset(trial->expected + argument.start, FENCE_BYTE, argument.size);
    memset(trial->rules + argument.start, EXACT, argument.size);
    if (is_buffer(object))
        fill_buffer(trial, &argument, memory, object);
    else if (object->space == PRIVATE)
        lane_store(object->type.scalar, trial->initial + argument.start, object->argument);
    trial->data_size += argument.size;
    trial->arguments[trial->argument_count++] = argument;
    return true;
}

static const char *describe(struct trial *trial, const struct memory *memory)
{
    const struct kernel *kernel = memory->kernel;
    struct usage usage;
    find_usage(kernel, &usage);
    trial->launch = kernel->launch;
    trial->argument_count = 0;
    trial->data_size = 0;
    snprintf(trial->options, sizeof trial->options, "-w -cl-fp32-correctly-rounded-divide-sqrt%s",
             kernel->is_opencl_2 ? " -cl-std=CL2.0" : "");
    for (unsigned i = 0; i < kernel->object_count; i++) {
        const struct object *object = &kernel->objects[i];
        if (!usage.objects[i] || object->function->index || !object->is_parameter)
            continue;
        if (!add_argument(trial, memory, object))
            return "its arguments are too large";
        usage.skipped_elements[i] =
            (unsigned)trial->arguments[trial->argument_count - 1].skipped_elements;
    }

    FILE *text = fmemopen(trial->source, sizeof trial->source, "w");
    if (!text)
        return "memory ran out";
    print_kernel(text, kernel, &usage);
    return fclose(text) == 0 ? NULL : "its text is too long";
}

const char *make_trial(struct trial *trial, struct kernel *kernel)
{
    static struct memory memory;
    memory_open(&memory, kernel);
    const char *reason = interpret(kernel, &memory);
    if (!reason)
        reason = describe(trial, &memory);
    memory_close(&memory);
    return reason;
}

/* Up to 8 bytes, as a number. */
static uint64_t word_at(const uint8_t *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

bool is_expected(const struct trial *trial, const struct trial_argument *argument,
                 const uint8_t *actual, char *message, size_t message_size)
{
    const uint8_t *expected = trial->expected + argument->start;
    const uint8_t *rules = trial->rules + argument->start;
    for (size_t at = 0, step = 1; at < argument->size; at += step) {
        step = rules[at] == FLOAT_NAN ? 4 : rules[at] == DOUBLE_NAN ? 8 : 1;
        if (step > 1 ? isnan(lane_load(step == 4 ? FLOAT : DOUBLE, actual + at).real)
                     : rules[at] != EXACT || actual[at] == expected[at])
            continue;
        size_t size = argument->element_size, word = size % 8 ? size & -size : 8;
        at -= at % word;
        snprintf(message, message_size,
                 "%s[%td] has %#" PRIx64 " at byte %zu, and should have %#" PRIx64, argument->name,
                 (ptrdiff_t)(at / size - argument->skipped_elements), word_at(actual + at, word),
                 at % size, word_at(expected + at, word));
        return false;
    }
    return true;
}

void settle(struct trial *trial, const struct trial_argument *argument, const uint8_t *actual)
{
    for (size_t i = 0, at = argument->start; i < argument->size; i++, at++) {
        if (trial->rules[at] != PADDING) {
            trial->expected[at] = actual[i];
            trial->rules[at] = EXACT;
        }
    }
}
