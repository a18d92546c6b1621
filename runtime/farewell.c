#include "runtime/farewell.h"

#include <stdatomic.h>
#include <stdlib.h>

struct weft_farewell {
    struct weft_farewell *next;
    weft_any_function *callback;
    void *user_data;
};

bool weft_farewells_add(weft_farewells *list, weft_any_function *callback, void *user_data)
{
    struct weft_farewell *farewell = malloc(sizeof *farewell);
    if (!farewell)
        return false;
    *farewell = (struct weft_farewell){NULL, callback, user_data};
    /* The list is read only once nobody can be adding to it. */
    farewell->next = atomic_exchange(list, farewell);
    return true;
}

void weft_farewells_run(weft_farewells *list, weft_farewell_caller *call, void *object)
{
    for (struct weft_farewell *farewell = *list, *next; farewell; farewell = next) {
        next = farewell->next;
        call(farewell->callback, object, farewell->user_data);
        free(farewell);
    }
}
