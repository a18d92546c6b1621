/* What LLVM's code calls where the CPU has no instruction. */
#ifndef WEFT_RUNTIME_OS_LIBCALLS_H
#define WEFT_RUNTIME_OS_LIBCALLS_H

struct weft_import {
    char name[32];
    void (*function)(void); /* with WEFT_KERNEL_ABI, whatever its type */
};

/* For a function that is not otherwise declared here. Its true prototype does not matter. */
#define WEFT_DECLARE_IMPORT(name) void import_##name(void) __asm__(#name);
#define WEFT_IMPORT_ROW(name) {#name, import_##name},

/* It ends with a null function. */
extern const struct weft_import weft_libcalls[];

#endif
