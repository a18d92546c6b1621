/* The options of clBuildProgram, clCompileProgram and clLinkProgram. */
#ifndef WEFT_COMPILER_PROGRAM_OPTIONS_H
#define WEFT_COMPILER_PROGRAM_OPTIONS_H

#include "compiler/program/pool.h"
#include "compiler/support/text.h"

#include <stdbool.h>

enum weft_option_flags {
    WEFT_OPTION_DEBUG_INFO = 1 << 0,
    WEFT_OPTION_NO_OPTIMISING = 1 << 1,
    WEFT_OPTION_ARGUMENT_INFO = 1 << 2,
    WEFT_OPTION_FLUSH_DENORMALS = 1 << 3,
    WEFT_OPTION_RELAXED_MATH = 1 << 4,
    WEFT_OPTION_UNIFORM_GROUPS = 1 << 5,
    WEFT_OPTION_WARNINGS_FAIL = 1 << 6,
    WEFT_OPTION_CREATE_LIBRARY = 1 << 7,
    WEFT_OPTION_LINK_OPTIONS = 1 << 8,
    WEFT_OPTION_NO_WARNINGS = 1 << 9,
    WEFT_OPTION_NAMED_LANGUAGE = 1 << 10,
};

struct weft_language {
    const char *name; /* as -cl-std takes it */
    const char *clang_name;
    unsigned version; /* of the OpenCL C that it is, or that it builds on */
    bool is_cxx;
};

struct weft_options {
    unsigned flags;
    const struct weft_language *language;
    struct weft_words clang; /* arguments for Clang, in the order given */
};

/* Null if -cl-std takes no such name. */
const struct weft_language *weft_language_named(const char *name);

/* Safe on any text. Notes, and the reason for a failure, go to `log`. */
bool weft_parse_options(const char *text, bool linking, struct weft_options *options,
                        struct weft_pool *pool, struct weft_text *log);

#endif
