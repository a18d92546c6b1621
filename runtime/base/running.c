#include "runtime/base/running.h"

#include "runtime/base/settings.h"
#include "runtime/os/files.h"
#include "runtime/os/fork.h"
#include "runtime/os/process.h"

#include <string.h>

static struct weft_running *slots;
static uint32_t process;

static void follow_fork(enum weft_fork_stage stage)
{
    if (stage == WEFT_IN_CHILD && slots)
        process = weft_process_id();
}

WEFT_AT_FORK(WEFT_FORK_RUNNING, follow_fork)

static void map_table(void)
{
    const char *path = weft_setting(WEFT_SETTING_RUNNING_FILE);
    process = weft_process_id();
    slots = path ? weft_file_map_shared(path, WEFT_RUNNING_COUNT * sizeof *slots) : NULL;
}

void weft_running_set_up(void)
{
    static struct weft_once once;
    weft_once(&once, map_table);
}

struct weft_running *weft_running_begin(const char *kernel)
{
    /* Processes start from different slots, so as not to share cache lines. */
    for (uint32_t i = 0; slots && i < WEFT_RUNNING_COUNT; i++) {
        struct weft_running *slot = &slots[(process + i) % WEFT_RUNNING_COUNT];
        if (!slot->process &&
            atomic_compare_exchange_strong(&slot->process, &(uint32_t){0}, process)) {
            size_t length = strnlen(kernel, sizeof slot->kernel - 1);
            memcpy(slot->kernel, kernel, length);
            slot->kernel[length] = '\0';
            return slot;
        }
    }
    return NULL;
}
