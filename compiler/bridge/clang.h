/* Clang, from source text to unoptimised IR. It reaches files only through `open_file`. */
#ifndef WEFT_COMPILER_BRIDGE_CLANG_H
#define WEFT_COMPILER_BRIDGE_CLANG_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct weft_clang_file {
    const char *bytes; /* NUL-terminated, and valid until weft_clang_compile returns */
    size_t size;
    uint64_t identity[2]; /* the same under every name of one file */
};

struct weft_clang_run {
    const char *const *arguments; /* for clang -cc1, with no input file */
    size_t argument_count;
    const char *source_name;
    const char *source; /* NUL-terminated */
    size_t source_size;
    const char *const *pragma_extensions; /* names that #pragma OPENCL EXTENSION takes */
    size_t pragma_extension_count;
    uint64_t token_limit;
    bool only_what_kernels_reach; /* other functions are checked, but may get no IR */

    void *state; /* for the callbacks */
    /* Returns 0 or an errno value. */
    int (*open_file)(void *state, const char *path, struct weft_clang_file *file);
    void (*log)(void *state, const char *text, size_t size);

    bool read_clock; /* set if __DATE__ or a relative was expanded */
};

/* Null after an error. */
LLVMModuleRef weft_clang_compile(struct weft_clang_run *run, LLVMContextRef context);

#ifdef __cplusplus
}
#endif

#endif
