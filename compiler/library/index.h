/* Finds which of the library's functions serves a call. */
#ifndef WEFT_COMPILER_LIBRARY_INDEX_H
#define WEFT_COMPILER_LIBRARY_INDEX_H

#include <stdbool.h>
#include <stddef.h>

struct weft_builtin {
    const char *symbol;
    const char *bitcode; /* a module that defines it */
    size_t bitcode_size;
    /* The symbol is a scalar overload, to be applied to each lane. Otherwise it takes the call's
     * arguments as they are, but for address spaces. */
    bool is_elementwise;
};

bool weft_library_find(const char *mangled_name, struct weft_builtin *builtin);

#endif
