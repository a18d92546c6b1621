/* A trial as a file, which can be edited and tried again. */
#include "tests/generator/trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MARKER "/* launch\n"
#define TRIPLE(format) " %" format " %" format " %" format
#define RANGE(format) \
    "dimensions %u global" TRIPLE(format) " local" TRIPLE(format) " offset" TRIPLE(format)

static const char *const kind_names[] = {"scalar", "local", "after-guard", "before-guard"};
static const char rule_marks[] = {
    [PADDING] = '.', [FLOAT_NAN] = 'n', [DOUBLE_NAN] = 'N', [UNSPECIFIED] = 'x'};

static void write_bytes(FILE *out, const uint8_t *bytes, const uint8_t *rules, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        fputs(i % 48 == 0 ? "\n " : "", out);
        if (rules && rules[i] != EXACT)
            fprintf(out, "%c%c", rule_marks[rules[i]], rule_marks[rules[i]]);
        else
            fprintf(out, "%02x", bytes[i]);
    }
}

static void write_argument(FILE *out, const struct trial *trial,
                           const struct trial_argument *argument, bool with_buffers)
{
    size_t start = argument->start, size = argument->size;
    fprintf(out, "\n%s %s: %zu bytes, elements of %zu, %zu skipped", kind_names[argument->kind],
            argument->name, size, argument->element_size, argument->skipped_elements);
    if (argument->kind == SCALAR_ARGUMENT)
        write_bytes(out, trial->initial + start, NULL, size);
    if (argument->kind < BUFFER_AFTER_GUARD || !with_buffers)
        return;
    write_bytes(out, trial->initial + start, NULL, size);
    fputs("\nbecomes", out);
    write_bytes(out, trial->expected + start, trial->rules + start, size);
}

void write_trial(FILE *out, const struct trial *trial, const char *settings, bool with_buffers)
{
    const struct launch *launch = &trial->launch;
    const uint64_t none[3] = {0}, *local = launch->driver_picks_groups ? none : launch->local;
    fprintf(out, "%s" MARKER "settings %s\noptions %s\n" RANGE(PRIu64), trial->source, settings,
            trial->options, launch->dimensions, launch->global[0], launch->global[1],
            launch->global[2], local[0], local[1], local[2], launch->offset[0], launch->offset[1],
            launch->offset[2]);
    for (unsigned i = 0; i < trial->argument_count; i++)
        write_argument(out, trial, &trial->arguments[i], with_buffers);
    fputs("\n*/\n", out);
}

static bool read_bytes(FILE *in, uint8_t *bytes, uint8_t *rules, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        char digits[3] = {0};
        if (fscanf(in, " %2[0-9a-f.nNx]", digits) != 1)
            return false;
        const char *mark = memchr(rule_marks, digits[0], sizeof rule_marks);
        rules[i] = mark ? (uint8_t)(mark - rule_marks) : EXACT;
        bytes[i] = mark ? 0xff : (uint8_t)strtoul(digits, NULL, 16);
    }
    return true;
}

static bool read_argument(FILE *in, struct trial *trial, const char *kind)
{
    struct trial_argument argument = {.start = trial->data_size};
    while (strcmp(kind, kind_names[argument.kind]) != 0)
        if (argument.kind++ == BUFFER_BEFORE_GUARD)
            return false;
    /* NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): limits are checked next */
    if (fscanf(in, " %15[^:]: %zu bytes, elements of %zu, %zu skipped", argument.name,
               &argument.size, &argument.element_size, &argument.skipped_elements) != 4 ||
        trial->argument_count == MAX_ARGUMENTS || argument.size > MAX_DATA - argument.start ||
        !argument.element_size)
        return false;
    trial->arguments[trial->argument_count++] = argument;
    trial->data_size += argument.size;

    uint8_t *rules = trial->rules + argument.start;
    if (argument.kind == LOCAL_ARGUMENT)
        return true;
    return read_bytes(in, trial->initial + argument.start, rules, argument.size) &&
           (argument.kind == SCALAR_ARGUMENT ||
            (fscanf(in, " becomes") == 0 &&
             read_bytes(in, trial->expected + argument.start, rules, argument.size)));
}

static bool read_source(FILE *in, char *source)
{
    for (char *end = source; fgets(end, (int)(source + MAX_SOURCE - end), in) && *end;
         end += strlen(end))
        if (strcmp(end, MARKER) == 0) {
            *end = '\0';
            return true;
        }
    return false;
}

bool read_trial(FILE *in, struct trial *trial, char settings[MAX_SETTINGS])
{
    struct launch *launch = &trial->launch;
    trial->argument_count = 0;
    trial->data_size = 0;
    if (!read_source(in, trial->source) ||
        /* NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): we wrote the file */
        fscanf(in, "settings%127[^\n] options %63[^\n] " RANGE(SCNu64), settings, trial->options,
               &launch->dimensions, &launch->global[0], &launch->global[1], &launch->global[2],
               &launch->local[0], &launch->local[1], &launch->local[2], &launch->offset[0],
               &launch->offset[1], &launch->offset[2]) != 12)
        return false;
    launch->driver_picks_groups = launch->local[0] == 0;
    for (char word[16]; fscanf(in, "%15s", word) == 1;) {
        if (strcmp(word, "*/") == 0)
            return true;
        if (!read_argument(in, trial, word))
            break;
    }
    return false;
}
