#include "runtime/loader/imports.h"

#include "runtime/base/hooks.h"
#include "runtime/os/libcalls.h"

#include <string.h>

// clang-format off
#define RUNTIME_IMPORTS(X)                                                        \
    X(weft_rt_printf) X(weft_rt_reserve_packets) X(weft_rt_default_queue)         \
    X(weft_rt_enqueue_block) X(weft_rt_enqueue_marker) X(weft_rt_query_block)     \
    X(weft_rt_new_user_event) X(weft_rt_hold_event) X(weft_rt_end_user_event)     \
    X(weft_rt_profile_event) X(weft_rt_pause)
// clang-format on

RUNTIME_IMPORTS(WEFT_DECLARE_IMPORT)

static const struct weft_import runtime[] = {RUNTIME_IMPORTS(WEFT_IMPORT_ROW){.function = NULL}};

uintptr_t weft_find_import(const char *name)
{
    const struct weft_import *tables[] = {weft_libcalls, runtime,
                                          weft_hooks ? weft_hooks->imports : NULL, NULL};
    for (size_t i = 0; tables[i]; i++)
        for (const struct weft_import *import = tables[i]; import->function; import++)
            if (strcmp(import->name, name) == 0)
                return (uintptr_t)import->function;
    return 0;
}
