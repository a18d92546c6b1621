/* Clang's command line, for the reported device and the application's options. */
#ifndef WEFT_COMPILER_FRONTEND_ARGUMENTS_H
#define WEFT_COMPILER_FRONTEND_ARGUMENTS_H

#include "compiler/frontend/build.h"

#define WEFT_SOURCE_NAME "<source>"

/* One way to read a source. */
struct weft_dialect {
    const struct weft_language *language;
    bool declares_vendor_functions;
    bool is_lenient;
};

struct weft_words weft_clang_arguments(struct weft_build *build, struct weft_dialect dialect);

#endif
