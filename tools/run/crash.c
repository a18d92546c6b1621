#include "tools/run/crash.h"

#include "abi/running.h"
#include "tools/common/support.h"

#include <stdlib.h>
#include <string.h>

enum { TABLE_BYTES = WEFT_RUNNING_COUNT * sizeof(struct weft_running) };

static char *path;

void crash_prepare(const char *folder)
{
    static char empty[TABLE_BYTES];
    path = format_text("%s/running", folder);
    write_file(path, empty, sizeof empty);
    setenv("WEFT_RUNNING_FILE", path, true);
}

/* One that nothing has waited for lingers, but has no memory. */
static bool is_alive(unsigned process)
{
    char *name = format_text("/proc/%u/statm", process);
    char *sizes = read_file(name, 256, NULL);
    bool has_memory = sizes && *sizes != '0';
    free(sizes);
    free(name);
    return has_memory;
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
