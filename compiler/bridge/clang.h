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

/* Tokens that a lenient run puts before the one at a source location. */
struct weft_clang_repair {
    uint64_t location;
    const char *tokens;
};

enum weft_clang_severity {
    WEFT_CLANG_REMARK,    /* a warning or a note */
    WEFT_CLANG_TOLERATED, /* an error that the arguments have made a warning */
    WEFT_CLANG_ERROR,
    WEFT_CLANG_FATAL,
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
    /* Takes each diagnostic whole, as Clang prints it. */
    void (*log)(void *state, enum weft_clang_severity severity, const char *text);

    /* A lenient run takes calls of undeclared functions. If it fails and has added repairs,
     * another with the same arguments gets further. */
    bool lenient;
    struct weft_clang_repair repairs[1024];
    size_t repair_count;

    bool read_clock; /* set if __DATE__ or a relative was expanded */
};

/* Null after an error. */
LLVMModuleRef weft_clang_compile(struct weft_clang_run *run, LLVMContextRef context);

#ifdef __cplusplus
}
#endif

#endif
