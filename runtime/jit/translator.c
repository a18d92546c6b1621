#include "runtime/jit/translator.h"

#include "runtime/base/settings.h"
#include "runtime/os/sync.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *translator;

static bool try_translator(const char *folder, int length, const char *name)
{
    char path[PATH_MAX];
    if (*folder == '/' && snprintf(path, sizeof path, "%.*s/%s", length, folder, name) < PATH_MAX &&
        access(path, X_OK) == 0)
        translator = strdup(path);
    return translator != NULL;
}

static void find_translator(void)
{
    /* The compiler reads the bitcode of any LLVM up to its own. The tested release comes first. */
    static const char *const names[] = {"llvm-spirv-15", "llvm-spirv-16", "llvm-spirv-17",
                                        "llvm-spirv-18", "llvm-spirv-19", "llvm-spirv-20",
                                        "llvm-spirv-21", "llvm-spirv-22", "llvm-spirv"};
    const char *chosen = weft_setting(WEFT_SETTING_SPIRV_TRANSLATOR);
    if (chosen) {
        translator = access(chosen, X_OK) == 0 ? realpath(chosen, NULL) : NULL;
        return;
    }
    const char *folders = secure_getenv("PATH");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (try_translator("/usr/bin", INT_MAX, names[i]))
            return;
        for (const char *folder = folders; folder && *folder;) {
            int length = (int)strcspn(folder, ":");
            if (try_translator(folder, length, names[i]))
                return;
            folder += length + (folder[length] == ':');
        }
    }
}

const char *weft_spirv_translator(void)
{
    static struct weft_once once;
    weft_once(&once, find_translator);
    return translator;
}
