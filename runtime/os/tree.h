/* What POSIX leaves out of tsearch's family. */
#ifndef WEFT_RUNTIME_OS_TREE_H
#define WEFT_RUNTIME_OS_TREE_H

void weft_tree_free(void **root, void (*destroy)(void *item));

#endif
