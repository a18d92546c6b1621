#include "runtime/sanitize/install.h"

#include "abi/sanitize.h"
#include "runtime/base/hooks.h"
#include "runtime/os/libcalls.h"
#include "runtime/sanitize/check.h"

WEFT_SANITIZE_IMPORTS(WEFT_DECLARE_IMPORT)

static const struct weft_import imports[] = {
    WEFT_SANITIZE_IMPORTS(WEFT_IMPORT_ROW){.function = NULL}};

void weft_sanitizer_install(void)
{
    static const struct weft_hooks hooks = {
        .compile_flags = weft_sanitize_flags,
        .imports = imports,
        .allocated = weft_check_allocated,
        .freeing = weft_check_freeing,
        .freed = weft_check_freed,
        .transferred = weft_check_transferred,
        .initialised = weft_check_initialised,
        .uses = weft_check_uses,
        .map = weft_check_map,
        .unmap = weft_check_unmap,
        .memory_destroyed = weft_check_memory_destroyed,
        .wrap = weft_check_wrap,
        .submitted = weft_check_submitted,
        .run = weft_check_run,
        .awaited = weft_check_awaited,
        .user_event_ends = weft_check_user_event_ends,
        .launch = weft_check_launch,
        .built = weft_check_built,
        .call_failed = weft_check_call_failed,
        .held = weft_check_held,
        .free_object = weft_check_free_object,
        .stale = weft_check_stale,
        .module_loaded = weft_check_list_lines,
    };
    weft_check_set_up();
    if (weft_checks)
        weft_hooks = &hooks;
}
