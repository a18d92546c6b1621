/* What Weft lacks on Windows. The device lists no extension that needs any of it. */
#include "runtime/os/counter.h"
#include "runtime/os/foreign_pages.h"
#include "runtime/os/gl.h"
#include "runtime/os/host.h"
#include "runtime/os/process.h"
#include "runtime/os/sampler.h"
#include "runtime/os/thread.h"

const bool weft_host_can_share = false;

static bool load_nothing(void)
{
    return false;
}

const struct weft_gl_binding weft_egl = {.name = "EGL", .load = load_nothing},
                             weft_glx = {.name = "GLX", .load = load_nothing};

bool weft_other_threads_are_parked(void)
{
    return false;
}

const char *weft_foreign_pages_map(weft_file file, bool shares_writes,
                                   struct weft_foreign_pages *pages)
{
    (void)file, (void)shares_writes, (void)pages;
    return "means nothing on Windows";
}

weft_file weft_counter_new(void)
{
    return WEFT_NO_FILE;
}

weft_file weft_counter_duplicate(weft_file counter)
{
    (void)counter;
    return WEFT_NO_FILE;
}

bool weft_is_counter(weft_file file)
{
    (void)file;
    return false;
}

bool weft_counter_is_positive(weft_file counter) __attribute__((alias("weft_is_counter")));

bool weft_counter_add(weft_file counter, bool is_good)
{
    (void)counter, (void)is_good;
    return false;
}

bool weft_counter_take(weft_file counter, bool *is_good)
{
    (void)counter;
    return *is_good = false;
}

bool weft_sampler_start(weft_sample_handler *handler)
{
    (void)handler;
    return false;
}

void weft_sample_this_thread(void)
{
}

void weft_name_code(const void *start, size_t size, const char *kernel, const char *function)
{
    (void)start, (void)size, (void)kernel, (void)function;
}
