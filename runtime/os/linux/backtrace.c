#include "runtime/os/backtrace.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OWN_FRAMES = 24 };

unsigned weft_take_backtrace(void *first, void *frames[WEFT_MOST_FRAMES])
{
    void *all[MOST_OWN_FRAMES + WEFT_MOST_FRAMES];
    int count = backtrace(all, sizeof all / sizeof *all), skipped = 0;
    while (skipped < count && all[skipped] != first)
        skipped++;
    unsigned kept = 1;
    for (frames[0] = first; kept < WEFT_MOST_FRAMES && skipped + (int)kept < count; kept++)
        frames[kept] = all[skipped + kept];
    return kept;
}

bool weft_locate_code(const void *code, char path[PATH_MAX], uintptr_t *address)
{
    Dl_info info;
    struct link_map *file;
    if (!dladdr1(code, &info, (void **)&file, RTLD_DL_LINKMAP))
        return false;
    *address = (uintptr_t)code - file->l_addr;
    return realpath(*file->l_name ? file->l_name : "/proc/self/exe", path) != NULL;
}
