#include "runtime/arch/cpu.h"

#include "runtime/arch/machine.h"
#include "runtime/base/hooks.h"
#include "runtime/base/log.h"
#include "runtime/base/settings.h"
#include "runtime/os/sync.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_VECTOR_WIDTH = 64, MAX_TILE_ROWS = 16 };

static struct weft_cpu this_cpu;

void weft_cpu_add_feature(struct weft_cpu *cpu, const char *name)
{
    char *features = cpu->target.features;
    size_t length = strlen(features);
    snprintf(features + length, sizeof cpu->target.features - length, "%s+%s", length ? "," : "",
             name);
}

static uint32_t tile_setting(enum weft_setting setting, const char *name, uint32_t most)
{
    uint32_t value = weft_setting_number(setting, 0, most, 0);
    if ((value & (value - 1)) == 0)
        return value;
    weft_warn(CL_INVALID_VALUE, "%s=%u is ignored: it must be a power of two", name, value);
    return 0;
}

static void detect(void)
{
    const char *cap = weft_setting(WEFT_SETTING_CPU);
    weft_cpu_detect(&this_cpu, cap ? cap : "");
    if (cap && strcasecmp(cap, this_cpu.instruction_set) != 0)
        weft_warn(CL_INVALID_VALUE,
                  "WEFT_CPU=%s is ignored: it must name an instruction set up to this CPU's %s",
                  cap, this_cpu.instruction_set);
    this_cpu.target.vector_width =
        tile_setting(WEFT_SETTING_VECTOR_WIDTH, "WEFT_VECTOR_WIDTH", MAX_VECTOR_WIDTH);
    this_cpu.target.tile_rows =
        tile_setting(WEFT_SETTING_TILE_ROWS, "WEFT_TILE_ROWS", MAX_TILE_ROWS);
    this_cpu.target.checks = weft_hooks ? weft_hooks->compile_flags() : 0;
}

const struct weft_cpu *weft_cpu(void)
{
    static struct weft_once once;
    weft_once(&once, detect);
    return &this_cpu;
}
