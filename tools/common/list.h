/* A growing array of pointers. */
#ifndef WEFT_TOOLS_LIST_H
#define WEFT_TOOLS_LIST_H

#include "tools/common/support.h"

#include <stdlib.h>

struct list {
    void **items;
    size_t count;
};

static inline void list_add(struct list *list, void *item)
{
    /* Its room is the next power of two. */
    if (!(list->count & (list->count - 1)))
        list->items = (void **)need(
            reallocarray((void *)list->items, list->count ? 2 * list->count : 1, sizeof item));
    list->items[list->count++] = item;
}

static inline int list_compare_items(const void *a, const void *b, void *compare)
{
    return ((int (*)(const void *, const void *))compare)(*(void *const *)a, *(void *const *)b);
}

/* `compare` gets the items themselves, as for tsearch. */
static inline void list_sort(struct list *list, int (*compare)(const void *a, const void *b))
{
    if (list->count)
        qsort_r((void *)list->items, list->count, sizeof *list->items, list_compare_items,
                (void *)compare);
}

#endif
