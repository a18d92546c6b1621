#include "runtime/os/tree.h"

#include <search.h>
#include <stddef.h>

void weft_tree_free(void **root, void (*destroy)(void *item))
{
    tdestroy(*root, destroy);
    *root = NULL;
}
