#include "runtime/arch/cpu.h"

#include "runtime/arch/machine.h"
#include "runtime/base/hooks.h"
#include "runtime/base/log.h"
#include "runtime/base/settings.h"
#include "runtime/os/sync.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static struct weft_cpu this_cpu;

void weft_cpu_add_feature(struct weft_cpu *cpu, const char *name)
{
    char *features = cpu->target.features;
    size_t length = strlen(features);
    snprintf(features + length, sizeof cpu->target.features - length, "%s+%s", length ? "," : "",
             name);
}

static void detect(void)
{
    const char *cap = weft_setting(WEFT_SETTING_CPU);
    weft_cpu_detect(&this_cpu, cap ? cap : "");
    if (cap && strcasecmp(cap, this_cpu.instruction_set) != 0)
        weft_warn(CL_INVALID_VALUE,
                  "WEFT_CPU=%s is ignored: it must name an instruction set up to this CPU's %s",
                  cap, this_cpu.instruction_set);
    this_cpu.target.checks = weft_hooks ? weft_hooks->compile_flags() : 0;
}

const struct weft_cpu *weft_cpu(void)
{
    static struct weft_once once;
    weft_once(&once, detect);
    return &this_cpu;
}
