/* Doubly linked lists whose links lie in their items. All zero is an empty list, or a link that is
 * in none. */
#ifndef WEFT_RUNTIME_BASE_LIST_H
#define WEFT_RUNTIME_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct weft_link {
    struct weft_link *previous, *next;
};

struct weft_list {
    struct weft_link *first, *last;
};

/* The item whose `member` is `link`, which is not null. */
#define WEFT_ITEM_OF(link, type, member) ((type *)((char *)(link) - offsetof(type, member)))

/* The link is in this list or in none. */
static inline bool weft_list_has(const struct weft_list *list, const struct weft_link *link)
{
    return link->previous || list->first == link;
}

static inline void weft_list_append(struct weft_list *list, struct weft_link *link)
{
    *link = (struct weft_link){list->last, NULL};
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
}

/* Does nothing if the link is in no list. */
static inline void weft_list_remove(struct weft_list *list, struct weft_link *link)
{
    if (!weft_list_has(list, link))
        return;
    *(link->previous ? &link->previous->next : &list->first) = link->next;
    *(link->next ? &link->next->previous : &list->last) = link->previous;
    *link = (struct weft_link){0};
}

#endif
