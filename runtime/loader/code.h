/* A compiled kernel in memory, loaded from a relocatable ELF object without a linker. */
#ifndef WEFT_RUNTIME_LOADER_CODE_H
#define WEFT_RUNTIME_LOADER_CODE_H

#include "abi/launch.h"

#include <stdbool.h>
#include <stddef.h>

struct weft_code {
    weft_kernel_entry *entry;
    struct weft_variant_needs needs;
    const void *checks; /* the table of abi/sanitize.h, if it has one */
    void *mapping;
    size_t mapping_size;
    struct weft_debugger_entry *debugger_entry;
};

struct weft_code_failure {
    char reason[160];
};

/* Trusts nothing in `object`, and keeps no pointer to it. `name` is for profilers. */
bool weft_code_load(struct weft_code *code, const void *object, size_t size, const char *name,
                    struct weft_code_failure *failure);
void weft_code_unload(struct weft_code *code);

#endif
