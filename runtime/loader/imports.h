/* The functions that compiled kernels may call. */
#ifndef WEFT_RUNTIME_LOADER_IMPORTS_H
#define WEFT_RUNTIME_LOADER_IMPORTS_H

#include <stdint.h>

/* 0 if there is none of that name. */
uintptr_t weft_find_import(const char *name);

#endif
