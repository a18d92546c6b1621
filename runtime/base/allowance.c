#include "runtime/base/allowance.h"

#include "runtime/base/settings.h"
#include "runtime/os/host.h"
#include "runtime/os/sync.h"

#define MEBIBYTE (UINT64_C(1) << 20)

static struct weft_once once;
static unsigned compute_units;
static uint64_t memory_bytes;

static void measure(void)
{
    struct weft_allowance host = weft_host_allowance();
    compute_units = (unsigned)weft_setting_number(
        WEFT_SETTING_THREADS, 1, WEFT_MAX_COMPUTE_UNITS,
        host.cpus < WEFT_MAX_COMPUTE_UNITS ? host.cpus : WEFT_MAX_COMPUTE_UNITS);
    /* The application and its own copies of the data live in the same memory. */
    memory_bytes = host.memory_bytes / 4 * 3 / MEBIBYTE * MEBIBYTE;
}

unsigned weft_compute_units(void)
{
    weft_once(&once, measure);
    return compute_units;
}

uint64_t weft_device_memory_bytes(void)
{
    weft_once(&once, measure);
    return memory_bytes;
}
