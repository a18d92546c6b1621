#include "compiler/program/pool.h"

#include "compiler/support/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

struct weft_pool_block {
    struct weft_pool_block *older;
    max_align_t contents[];
};

void *weft_pool_allocate(struct weft_pool *pool, size_t size)
{
    struct weft_pool_block *block = calloc(1, sizeof *block + size);
    if (!block)
        abort();
    block->older = pool->newest;
    pool->newest = block;
    return block->contents;
}

char *weft_pool_copy(struct weft_pool *pool, const void *bytes, size_t size)
{
    char *copy = weft_pool_allocate(pool, size + 1);
    if (size)
        memcpy(copy, bytes, size);
    return copy;
}

char *weft_pool_print(struct weft_pool *pool, const char *format, ...)
{
    struct weft_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    weft_text_vprint(&text, format, arguments);
    va_end(arguments);
    char *copy = weft_pool_copy(pool, text.bytes, text.length);
    weft_text_free(&text);
    return copy;
}

void weft_pool_free(struct weft_pool *pool)
{
    while (pool->newest) {
        struct weft_pool_block *block = pool->newest;
        pool->newest = block->older;
        free(block);
    }
}

void *weft_pool_grow(struct weft_pool *pool, void *items, size_t count, size_t item_size)
{
    enum { FIRST_CAPACITY = 8 };
    if (!items)
        return weft_pool_allocate(pool, FIRST_CAPACITY * item_size);
    if (count < FIRST_CAPACITY || (count & (count - 1)))
        return items;
    return memcpy(weft_pool_allocate(pool, 2 * count * item_size), items, count * item_size);
}

void weft_words_add(struct weft_pool *pool, struct weft_words *words, const char *word)
{
    WEFT_PUSH(pool, words->items, words->count, word);
}

void weft_words_split(struct weft_pool *pool, const char *text, struct weft_words *words)
{
    char *rest = weft_pool_copy(pool, text, strlen(text));
    for (const char *word; (word = strsep(&rest, " "));)
        if (*word)
            weft_words_add(pool, words, word);
}

bool weft_words_have(const struct weft_words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}
