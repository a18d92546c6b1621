#include "runtime/jit/plan.h"

#include "runtime/base/log.h"
#include "runtime/base/settings.h"
#include "runtime/os/sync.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VECTOR_WIDTH = 64, MAX_TILE_ROWS = 16 };

static const char *forced;

static unsigned tile_setting(enum weft_setting setting, const char *name, unsigned most)
{
    unsigned value = weft_setting_number(setting, 0, most, 0);
    if ((value & (value - 1)) == 0)
        return value;
    weft_warn(CL_INVALID_VALUE, "%s=%u is ignored: it must be a power of two", name, value);
    return 0;
}

/* Later choices replace earlier ones, so WEFT_PLAN comes last. */
static void read_settings(void)
{
    unsigned width = tile_setting(WEFT_SETTING_VECTOR_WIDTH, "WEFT_VECTOR_WIDTH", MAX_VECTOR_WIDTH);
    unsigned rows = tile_setting(WEFT_SETTING_TILE_ROWS, "WEFT_TILE_ROWS", MAX_TILE_ROWS);
    char tile[128] = "";
    if (width == 1)
        snprintf(tile, sizeof tile, "vectors=whole runs=scalar lanes=1 copies=1 rows=1");
    else if (width)
        snprintf(tile, sizeof tile, "lanes=%u", width);
    if (rows && width != 1)
        snprintf(tile + strlen(tile), sizeof tile - strlen(tile), " rows=%u", rows);

    forced = weft_setting(WEFT_SETTING_PLAN);
    size_t size = strlen(tile) + (forced ? strlen(forced) : 0) + sizeof "\n";
    char *both = *tile ? malloc(size) : NULL;
    if (!both)
        return;
    snprintf(both, size, "%s\n%s", tile, forced ? forced : "");
    forced = both;
}

const char *weft_forced_plan(void)
{
    static struct weft_once once;
    weft_once(&once, read_settings);
    return forced;
}
