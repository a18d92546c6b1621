/* A SYCL kernel is named after the type of its lambda, so in full it is
 *
 *     typeinfo name for main::'lambda'(sycl::_V1::handler&)::operator()(sycl::_V1::handler&)
 *     const::'lambda0'(sycl::_V1::id<1>)
 *
 * and in short main::lambda::lambda0. */
#include "compiler/program/label.h"

#include "abi/hash.h"
#include "compiler/bridge/module.h"
#include "compiler/support/memory.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Demangling recurses, and each byte of a name can double its result. */
enum { LONGEST_MANGLED = 4096, LONGEST_LABEL = 200, SHORT_LABEL = 72 };

static bool starts(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

/* A template's name comes after the type of its result. */
static const char *past_result(const char *text)
{
    static const char *const words[] = {"typeinfo name for ", "auto ", "void ", "unsigned long "};
    for (size_t i = 0; i < WEFT_COUNT(words); i++)
        text += starts(text, words[i]) ? strlen(words[i]) : 0;
    return text;
}

static size_t noise_at(const char *text)
{
    static const char *const noise[] = {
        "sycl::_V1::detail::", "sycl::_V1::", "(anonymous namespace)::", "::operator()", "'"};
    for (size_t i = 0; i < WEFT_COUNT(noise); i++)
        if (starts(text, noise[i]))
            return strlen(noise[i]);
    return 0;
}

/* With any `const` after them. */
static const char *past_parameters(const char *text)
{
    size_t depth = 0;
    do
        depth += (*text == '(') - (*text == ')');
    while (*++text && depth);
    return starts(text, " const") ? text + strlen(" const") : text;
}

/* A namespace's or class's name and its `::`, unless they are all that tells lambdas apart. */
static size_t qualifier_at(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    bool is_qualifier = length && starts(text + length, "::");
    return is_qualifier && !starts(text + length, "::'") && !noise_at(text + length) ? length + 2
                                                                                     : 0;
}

/* How much of a name to keep. */
struct style {
    bool has_parameters, has_qualifiers;
    int depth; /* of template arguments */
};

static const char *abridge(struct weft_pool *pool, const char *next, struct style style)
{
    char label[LONGEST_LABEL];
    size_t length = 0;
    int depth = 0;
    while (*next && length < sizeof label) {
        if (noise_at(next)) {
            next += noise_at(next);
        } else if (!style.has_qualifiers && qualifier_at(next)) {
            next += qualifier_at(next);
        } else if (*next == '(' && !style.has_parameters) {
            next = past_parameters(next);
        } else if (*next == ' ' && length && label[length - 1] == ',') {
            next++;
        } else {
            depth -= *next == '>';
            if (depth <= style.depth)
                label[length++] = *next;
            depth += *next++ == '<';
        }
    }
    return weft_pool_print(pool, "%.*s%s", (int)length, label, *next ? "..." : "");
}

/* In the first of the styles that makes it short, or else the last. */
static const char *readable(struct weft_pool *pool, const char *name, const struct style *styles,
                            size_t count)
{
    if (!starts(name, "_Z") || strlen(name) > LONGEST_MANGLED)
        return name;
    char *whole = weft_demangle(name);
    const char *label;
    const struct style *style = styles;
    for (;; style++) {
        label = abridge(pool, past_result(whole), *style);
        if (strlen(label) <= SHORT_LABEL || style == styles + count - 1)
            break;
    }
    /* What was left out may be all that tells two kernels apart. */
    if (style->depth != INT_MAX || strlen(label) > LONGEST_LABEL) {
        struct weft_hash hash = weft_hash_of(name, strlen(name));
        label = weft_pool_print(pool, "%s#%02x%02x", label, hash.bytes[0], hash.bytes[1]);
    }
    bool is_demangled = *label && strcmp(whole, name) != 0;
    free(whole);
    return is_demangled ? label : name;
}

const char *weft_short_name(struct weft_pool *pool, const char *name)
{
    static const struct style styles[] = {
        {false, true, INT_MAX}, {false, false, INT_MAX}, {false, false, 1}, {false, false, 0}};
    return readable(pool, name, styles, WEFT_COUNT(styles));
}

static int compare_labels(const void *a, const void *b)
{
    return strcmp((*(struct weft_kernel_description *const *)a)->label,
                  (*(struct weft_kernel_description *const *)b)->label);
}

void weft_label_kernels(struct weft_pool *pool, struct weft_kernel_description *kernels,
                        size_t count)
{
    struct weft_kernel_description **sorted = weft_pool_allocate(pool, count * sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        kernels[i].label = weft_short_name(pool, kernels[i].name);
        sorted[i] = &kernels[i];
    }
    qsort((void *)sorted, count, sizeof *sorted, compare_labels);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && !compare_labels(sorted + first, sorted + end);)
            end++;
        for (size_t i = first; i < end && end - first > 1; i++)
            sorted[i]->label =
                readable(pool, sorted[i]->name, &(struct style){true, false, INT_MAX}, 1);
    }
    for (size_t i = 0; i < count; i++)
        if (kernels[i].label == kernels[i].name)
            kernels[i].label = "";
}
