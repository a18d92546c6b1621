/* Memory that lasts for one request. The compiler exits if it runs out. */
#ifndef WEFT_COMPILER_PROGRAM_POOL_H
#define WEFT_COMPILER_PROGRAM_POOL_H

#include <stdbool.h>
#include <stddef.h>

struct weft_pool {
    struct weft_pool_block *newest;
};

/* Zeroed. */
__attribute__((returns_nonnull)) void *weft_pool_allocate(struct weft_pool *pool, size_t size);
/* Adds a NUL. */
char *weft_pool_copy(struct weft_pool *pool, const void *bytes, size_t size);
__attribute__((format(printf, 2, 3))) char *weft_pool_print(struct weft_pool *pool,
                                                            const char *format, ...);
void weft_pool_free(struct weft_pool *pool);

/* Returns `items`, or a larger copy if `count` of them fill it. Start from null and 0. */
void *weft_pool_grow(struct weft_pool *pool, void *items, size_t count, size_t item_size);

#define WEFT_PUSH(pool, items, count, ...)                                    \
    ((items) = weft_pool_grow(pool, (void *)(items), count, sizeof *(items)), \
     (items)[(count)++] = (__VA_ARGS__))

struct weft_words {
    const char **items;
    size_t count;
};

void weft_words_add(struct weft_pool *pool, struct weft_words *words, const char *word);
/* Adds each word of a list that has spaces between. */
void weft_words_split(struct weft_pool *pool, const char *text, struct weft_words *words);
bool weft_words_have(const struct weft_words *words, const char *word);

#endif
