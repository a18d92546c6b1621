#include "tools/run/crash.h"

#include "abi/running.h"
#include "tools/common/support.h"
#include "tools/os/child.h"

#include <stdlib.h>

enum { TABLE_BYTES = WEFT_RUNNING_COUNT * sizeof(struct weft_running) };

static char *path;

void crash_prepare(const char *folder)
{
    static char empty[TABLE_BYTES];
    path = format_text("%s/running", folder);
    write_file(path, empty, sizeof empty);
    set_variable("WEFT_RUNNING_FILE", path);
}

void crash_explain(void)
{
    size_t size = 0;
    struct weft_running *slots = (void *)read_file(path, TABLE_BYTES, &size);
    bool has_named = false;
    for (size_t i = 0; i < size / sizeof *slots; i++) {
        unsigned process = slots[i].process;
        if (!process || is_alive(process))
            continue;
        complain("kernel '%.*s' was running when process %u ended", (int)sizeof slots[i].kernel,
                 slots[i].kernel, process);
        has_named = true;
    }
    if (has_named && !getenv("WEFT_CHECK_FOLDER"))
        complain("if it crashed, run the same command with 'weft check' to see the line at fault");
    free(slots);
}
