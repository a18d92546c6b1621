#include "runtime/os/tree.h"

#include <search.h>
#include <stddef.h>

static int match_any(const void *left, const void *right)
{
    (void)left, (void)right;
    return 0;
}

void weft_tree_free(void **root, void (*destroy)(void *item))
{
    while (*root) {
        void *item = *(void **)*root;
        tdelete(item, root, match_any);
        destroy(item);
    }
}
