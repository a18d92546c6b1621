#include <errno.h>
#include <stdlib.h>
#include <string.h>

char *stpcpy(char *to, const char *from)
{
    size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

char *strsep(char **text, const char *separators)
{
    char *start = *text;
    if (!start)
        return NULL;
    *text = strpbrk(start, separators);
    if (*text)
        *(*text)++ = '\0';
    return start;
}

char *strcasestr(const char *text, const char *wanted)
{
    for (size_t length = strlen(wanted); _strnicmp(text, wanted, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size)
{
    for (const char *at = bytes; size >= wanted_size; at++, size--)
        if (memcmp(at, wanted, wanted_size) == 0)
            return (void *)at;
    return NULL;
}

void explicit_bzero(void *bytes, size_t size)
{
    for (volatile char *at = bytes; size; size--)
        *at++ = 0;
}

void *reallocarray(void *items, size_t count, size_t size)
{
    size_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes))
        return realloc(items, bytes);
    errno = ENOMEM;
    return NULL;
}

struct comparison {
    int (*compare)(const void *, const void *, void *);
    void *state;
};

static int compare_with_state(void *context, const void *left, const void *right)
{
    const struct comparison *comparison = context;
    return comparison->compare(left, right, comparison->state);
}

void qsort_r(void *items, size_t count, size_t size,
             int (*compare)(const void *, const void *, void *), void *state)
{
    qsort_s(items, count, size, compare_with_state, &(struct comparison){compare, state});
}
