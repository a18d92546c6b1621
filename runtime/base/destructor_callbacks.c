#include "runtime/base/destructor_callbacks.h"

#include <stdatomic.h>
#include <stdlib.h>

struct weft_destructor_callback {
    struct weft_destructor_callback *next;
    weft_any_function *callback;
    void *user_data;
};

bool weft_destructor_callbacks_add(weft_destructor_callbacks *list, weft_any_function *callback,
                                   void *user_data)
{
    struct weft_destructor_callback *entry = malloc(sizeof *entry);
    if (!entry)
        return false;
    *entry = (struct weft_destructor_callback){NULL, callback, user_data};
    /* The list is read only once nobody can be adding to it. */
    entry->next = atomic_exchange(list, entry);
    return true;
}

void weft_destructor_callbacks_run(weft_destructor_callbacks *list, weft_callback_caller *call,
                                   void *object)
{
    for (struct weft_destructor_callback *entry = *list, *next; entry; entry = next) {
        next = entry->next;
        call(entry->callback, object, entry->user_data);
        free(entry);
    }
}
