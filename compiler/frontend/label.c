/* A SYCL kernel is named after the type of its lambda, so in full it is
 *
 *     typeinfo name for main::'lambda'(sycl::_V1::handler&)::operator()(sycl::_V1::handler&)
 *     const::'lambda0'(sycl::_V1::id<1>)
 *
 * and in short main::lambda::lambda0. */
#include "compiler/frontend/label.h"

#include "compiler/bridge/module.h"

#include <stdlib.h>
#include <string.h>

/* Demangling recurses, and each byte of a name can double its result. */
enum { LONGEST_MANGLED = 4096, LONGEST_LABEL = 200 };

static size_t noise_at(const char *text)
{
    static const char *const noise[] = {
        "typeinfo name for ",      "sycl::_V1::detail::", "sycl::_V1::",
        "(anonymous namespace)::", "::operator()",        "'"};
    for (size_t i = 0; i < WEFT_COUNT_OF(noise); i++)
        if (!strncmp(text, noise[i], strlen(noise[i])))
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
    return strncmp(text, " const", strlen(" const")) ? text : text + strlen(" const");
}

static const char *readable(struct weft_pool *pool, const char *name, bool with_parameters)
{
    if (strncmp(name, "_Z", 2) != 0 || strlen(name) > LONGEST_MANGLED)
        return name;
    char *whole = weft_demangle(name), label[LONGEST_LABEL];
    const char *next = whole + (strncmp(whole, "void ", strlen("void ")) ? 0 : strlen("void "));
    size_t length = 0;
    while (*next && length < sizeof label) {
        if (noise_at(next))
            next += noise_at(next);
        else if (*next == '(' && !with_parameters)
            next = past_parameters(next);
        else if (*next == ' ' && length && label[length - 1] == ',')
            next++;
        else
            label[length++] = *next++;
    }
    const char *result = weft_pool_print(pool, "%.*s%s", (int)length, label, *next ? "..." : "");
    bool is_demangled = length && strcmp(whole, name) != 0;
    free(whole);
    return is_demangled ? result : name;
}

const char *weft_short_name(struct weft_pool *pool, const char *name)
{
    return readable(pool, name, false);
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
            sorted[i]->label = readable(pool, sorted[i]->name, true);
    }
    for (size_t i = 0; i < count; i++)
        if (kernels[i].label == kernels[i].name)
            kernels[i].label = "";
}
