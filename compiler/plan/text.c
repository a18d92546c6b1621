#include "compiler/plan/text.h"

#include "compiler/analysis/space.h"
#include "compiler/ir/lanes.h"

#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r,"

/* A choice has either words, or numbers that are powers of two. */
static const struct description {
    const char *name;
    const char *words[WEFT_AXES + 1]; /* no choice has more; a null ends them */
    int least, most;
} descriptions[WEFT_CHOICES] = {
    [WEFT_VECTORS] = {"vectors", .words = {"split", "whole"}},
    [WEFT_AXIS] = {"axis", .words = {"x", "y", "xy", "groups", "loops"}},
    [WEFT_ATOMICS] = {"atomics", .words = {"shared", "private"}},
    [WEFT_LOCALS] = {"locals", .words = {"records", "planes"}},
    [WEFT_PACKING] = {"packing", .words = {"none", "table"}},
    [WEFT_PREFETCH] = {"prefetch", .words = {"none", "ahead"}},
    [WEFT_WALKS] = {"walks", .words = {"rolled", "unrolled"}},
    [WEFT_FAR_LOOPS] = {"far-loops", .words = {"apart", "lockstep"}},
    [WEFT_RUNS] = {"runs", .words = {"scalar", "vector"}},
    [WEFT_CODE] = {"code", .words = {"small", "fast"}},
    [WEFT_LANES] = {"lanes", .least = 1, .most = WEFT_MOST_LANES},
    [WEFT_COPIES] = {"copies", .least = 1, .most = WEFT_MOST_COPIES},
    [WEFT_ROWS] = {"rows", .least = 1, .most = WEFT_MOST_COPIES},
    [WEFT_FALLBACK] = {"fallback", .least = 0, .most = WEFT_MOST_LANES},
    [WEFT_ORDER] = {"order", .words = {"rows", "columns"}},
    [WEFT_STREAMS] = {"streams", .least = 1, .most = WEFT_MOST_COPIES},
    [WEFT_CHAINS] = {"chains", .words = {"free", "interleaved"}},
    [WEFT_GATHERS] = {"gathers", .words = {"instruction", "loads", "window"}},
};

void weft_print_choice(struct weft_text *text, enum weft_choice choice, int value)
{
    const struct description *d = &descriptions[choice];
    if (d->most)
        weft_text_print(text, " %s=%d", d->name, value);
    else
        weft_text_print(text, " %s=%s", d->name, d->words[value]);
}

static struct weft_choices all_free(void)
{
    struct weft_choices choices;
    for (enum weft_choice choice = 0; choice < WEFT_CHOICES; choice++)
        choices.of[choice] = WEFT_FREE;
    return choices;
}

static const void *key_of(size_t region)
{
    return (const char *)descriptions + region;
}

struct reader {
    const char *kernel;
    struct weft_constraints *read;
    struct weft_text *log;
    bool is_other_kernel;
};

static bool read_number(const char *text, uint64_t *number)
{
    *number = strtoull(text, NULL, 10);
    return *text && strlen(text) < 19 && !text[strspn(text, "0123456789")];
}

static int read_value(const struct description *d, const char *text)
{
    uint64_t number;
    if (d->most)
        return read_number(text, &number) && number >= (uint64_t)d->least &&
                       number <= (uint64_t)d->most && !(number & (number - 1))
                   ? (int)number
                   : WEFT_FREE;
    for (int i = 0; d->words[i]; i++)
        if (!strcmp(text, d->words[i]))
            return i;
    return WEFT_FREE;
}

static void explain_values(const struct description *d, struct weft_text *log)
{
    if (d->most)
        weft_text_print(log, " a power of two up to %d%s", d->most, d->least ? "" : ", or 0");
    for (int i = 0; d->words[i]; i++)
        weft_text_print(log, "%s %s", !i ? "" : d->words[i + 1] ? "," : " or", d->words[i]);
    weft_text_print(log, "\n");
}

static bool read_choice(const struct reader *r, char *word, enum weft_choice first,
                        struct weft_choices *choices)
{
    const char *name = strsep(&word, "=");
    enum weft_choice choice = first;
    while (choice < WEFT_CHOICES && strcmp(name, descriptions[choice].name) != 0)
        choice++;
    if (choice == WEFT_CHOICES) {
        weft_text_print(r->log, "error: in the plan, '%s' is no choice%s\n", name,
                        first ? " of a region" : "");
        return false;
    }
    choices->of[choice] = word ? read_value(&descriptions[choice], word) : WEFT_FREE;
    if (choices->of[choice] != WEFT_FREE)
        return true;
    weft_text_print(r->log, "error: in the plan, %s= must be followed by", name);
    explain_values(&descriptions[choice], r->log);
    return false;
}

static bool read_choices(const struct reader *r, char *words, enum weft_choice first,
                         struct weft_choices *choices)
{
    struct weft_choices unused;
    for (char *rest, *word = strtok_r(words, SPACES, &rest); word;
         word = strtok_r(NULL, SPACES, &rest))
        if (!read_choice(r, word, first, r->is_other_kernel ? &unused : choices))
            return false;
    return true;
}

static struct weft_choices *choices_of_region(struct weft_constraints *read, size_t region)
{
    struct weft_choices *choices = weft_map_get(&read->regions, key_of(region));
    if (!choices) {
        *(choices = WEFT_NEW(struct weft_choices, 1)) = all_free();
        weft_map_put(&read->regions, key_of(region), choices);
    }
    return choices;
}

static bool read_statement(struct reader *r, char *statement)
{
    if (!strchr(statement, ':'))
        return read_choices(r, statement, 0, &r->read->kernel);
    char *rest, *heading = strsep(&statement, ":");
    const char *word = strtok_r(heading, SPACES, &rest), *name = strtok_r(NULL, SPACES, &rest);
    bool ends = word && !strtok_r(NULL, SPACES, &rest);
    uint64_t number;
    if (ends && !strcmp(word, "kernel")) {
        r->is_other_kernel = name && strcmp(name, r->kernel) != 0;
        return read_choices(r, statement, 0, &r->read->kernel);
    }
    if (ends && !strcmp(word, "region") && name && read_number(name, &number))
        return read_choices(r, statement, WEFT_FIRST_REGION_CHOICE,
                            r->is_other_kernel ? NULL : choices_of_region(r->read, number));
    if (ends && !strcmp(word, "line"))
        return true;
    const char *seed = strtok_r(statement, SPACES, &rest);
    if (ends && !strcmp(word, "random") && !name && seed && read_number(seed, &number)) {
        r->read->seed = number + 1;
        return read_choices(r, rest, 0, &r->read->kernel);
    }
    weft_text_print(r->log, "error: in the plan, a line that has a colon must start with "
                            "'kernel NAME:', 'region NUMBER:' or 'random:NUMBER'\n");
    return false;
}

bool weft_read_constraints(const char *text, const char *kernel, struct weft_constraints *read,
                           struct weft_text *log)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    *read = (struct weft_constraints){.kernel = all_free()};
    struct reader r = {kernel, read, log, false};
    text += strncmp(text, byte_order_mark, strlen(byte_order_mark)) ? 0 : strlen(byte_order_mark);
    char *rest = memcpy(WEFT_NEW(char, strlen(text) + 1), text, strlen(text));
    for (char *line; (line = strsep(&rest, "\n"));) {
        line[strcspn(line, "#")] = '\0';
        for (char *statement; (statement = strsep(&line, ";"));)
            if (!read_statement(&r, statement))
                return false;
    }
    return true;
}

/* SplitMix64. */
static uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

static int draw(const struct description *d, uint64_t bits)
{
    unsigned count = 0;
    while (d->words[count])
        count++;
    if (count)
        return (int)(bits % count);
    /* Copies multiply compile time, so few are likelier than many. */
    unsigned power = d->most == WEFT_MOST_COPIES ? (unsigned)__builtin_ctzll(bits | 8)
                                                 : bits % (__builtin_ctz(d->most) + 1);
    return d->least || bits >> 62 ? 1 << power : 0;
}

static struct weft_choices draw_the_rest(struct weft_choices choices, uint64_t seed, size_t region)
{
    for (enum weft_choice choice = 0; seed && choice < WEFT_CHOICES; choice++)
        if (choices.of[choice] == WEFT_FREE)
            choices.of[choice] =
                draw(&descriptions[choice], mix(mix(seed) + region * WEFT_CHOICES + choice));
    return choices;
}

struct weft_choices weft_forced_for_kernel(const struct weft_constraints *constraints)
{
    struct weft_choices choices = draw_the_rest(constraints->kernel, constraints->seed, 0);
    /* Whole vectors leave little else to choose, so they are drawn less often. */
    if (constraints->seed && constraints->kernel.of[WEFT_VECTORS] == WEFT_FREE)
        choices.of[WEFT_VECTORS] &= mix(~constraints->seed) % 4 == 0;
    return choices;
}

struct weft_choices weft_forced_for_region(const struct weft_constraints *constraints,
                                           size_t region)
{
    struct weft_choices choices = constraints->kernel;
    const struct weft_choices *own = weft_map_get(&constraints->regions, key_of(region));
    for (enum weft_choice choice = 0; own && choice < WEFT_CHOICES; choice++)
        if (own->of[choice] != WEFT_FREE)
            choices.of[choice] = own->of[choice];
    return draw_the_rest(choices, constraints->seed, region);
}
