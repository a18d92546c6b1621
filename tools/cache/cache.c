/* weft cache: shows and clears the cache of built programs and kernels. */
#include "tools/cache/cache.h"

#include "tools/common/driver.h"
#include "tools/common/support.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int cache_main(char **operands)
{
    bool clears = operands[0] && !strcmp(operands[0], "clear");
    if (operands[0] && (operands[1] || (!clears && strcmp(operands[0], "show") != 0)))
        command_refuse(&cache_command, "it takes 'show' or 'clear', and nothing more");
    struct weft_cache_state cache;
    driver_load().tool->describe_cache(&cache, clears);
    if (!cache.folder[0]) {
        printf("There is no cache: set %s or WEFT_CACHE_DIR.\n", cache_variables);
        return EXIT_SUCCESS;
    }
    printf("Folder   %s\nEntries  %" PRIu64 "\nSize     %.1f MiB of %" PRIu64 " MiB\n",
           cache.folder, cache.entries, (double)cache.bytes / (1 << 20), cache.limit >> 20);
    if (cache.exists && !cache.is_private)
        puts("It is not used, because it is not a folder that only you can write to.");
    if (clears && cache.entries) {
        complain("%" PRIu64 " entries could not be removed", cache.entries);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

const struct command cache_command = {
    .name = "cache",
    .operands = "[show|clear]",
    .summary = "Show or clear the cache of compiled kernels",
    .details = "WEFT_CACHE_DIR moves the cache, and WEFT_CACHE_MB limits its size.\n",
    .main = cache_main,
};
