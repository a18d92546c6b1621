/* One mapping: a guard, the stack, the __local arguments, the scratch, and some slack. */
#include "runtime/exec/workspace.h"

#include "runtime/arch/cpu.h"
#include "runtime/base/profile.h"
#include "runtime/os/pages.h"
#include "runtime/os/sync.h"

#include <stdbool.h>
#include <stdlib.h>

enum {
    GRAIN = 64 * 1024, /* a multiple of every page size */

    /* A masked store to __local memory may rewrite up to a tile's worth of bytes before it. */
    STACK_GAP = 1024,
    PAGE = 4096,
    USUAL_LOCAL_BYTES = 32 * 1024,
    LEAST_BYTES = 256 * 1024,
    KEPT_BYTES = 64 * 1024 * 1024,
};

#define MOST_BYTES (UINT64_C(1) << 40)

static weft_thread_key key;
static bool has_key;

static void empty(struct weft_workspace *workspace)
{
    if (workspace->mapping)
        weft_pages_unmap(workspace->mapping, workspace->mapping_size);
    *workspace = (struct weft_workspace){.thread_stack = workspace->thread_stack};
}

static void destroy(void *workspace)
{
    empty(workspace);
    free(workspace);
}

static void make_key(void)
{
    has_key = weft_thread_key_new(&key, destroy);
}

static uint64_t grown(uint64_t present, uint64_t wanted)
{
    uint64_t bytes = present > wanted ? present : wanted;
    return bytes < LEAST_BYTES ? LEAST_BYTES : (bytes + GRAIN - 1) / GRAIN * GRAIN;
}

/* With AVX-512, a load whose inactive lanes lie in a page that was never used takes hundreds of
 * cycles, and leaves the page so. Reading the pages around __local memory maps them at no cost in
 * memory. */
static void map_surroundings(const volatile char *local)
{
    for (int at = -PAGE; weft_cpu()->vector_bytes == 64 && at <= USUAL_LOCAL_BYTES; at += PAGE)
        (void)local[at];
}

static bool grow(struct weft_workspace *workspace, uint64_t stack_bytes, uint64_t scratch_bytes)
{
    if (stack_bytes > MOST_BYTES || scratch_bytes > MOST_BYTES)
        return false;
    stack_bytes = grown(workspace->stack_bytes, stack_bytes);
    scratch_bytes = grown(workspace->scratch_bytes, scratch_bytes);
    empty(workspace);
    size_t stack_end = GRAIN + WEFT_STACK_MARGIN + stack_bytes;
    size_t size = stack_end + WEFT_LOCAL_ARGUMENT_ROOM + scratch_bytes + GRAIN;
    char *mapping = weft_pages_map(size);
    if (!mapping)
        return false;
    weft_pages_forbid(mapping, GRAIN);
    *workspace = (struct weft_workspace){
        .stack_top = mapping + stack_end - STACK_GAP,
        .local_arguments = mapping + stack_end,
        .scratch = mapping + stack_end + WEFT_LOCAL_ARGUMENT_ROOM,
        .stack_bytes = stack_bytes,
        .scratch_bytes = scratch_bytes,
        .mapping = mapping,
        .mapping_size = size,
        .thread_stack = workspace->thread_stack,
    };
    map_surroundings(workspace->local_arguments);
    map_surroundings(workspace->scratch);
    return true;
}

static struct weft_workspace *this_threads(void)
{
    static struct weft_once once;
    weft_once(&once, make_key);
    if (!has_key)
        return NULL;
    struct weft_workspace *workspace = weft_thread_value(key);
    if (workspace)
        return workspace;
    workspace = calloc(1, sizeof *workspace);
    if (workspace && weft_thread_set_value(key, workspace)) {
        workspace->thread_stack = weft_thread_stack();
        weft_profile_this_thread();
        return workspace;
    }
    free(workspace);
    return NULL;
}

const struct weft_workspace *weft_workspace(uint64_t stack_bytes, uint64_t scratch_bytes)
{
    struct weft_workspace *workspace = this_threads();
    if (!workspace)
        return NULL;
    bool fits = workspace->mapping && stack_bytes <= workspace->stack_bytes &&
                scratch_bytes <= workspace->scratch_bytes;
    return fits || grow(workspace, stack_bytes, scratch_bytes) ? workspace : NULL;
}

void weft_workspace_trim(const struct weft_workspace *workspace)
{
    if (workspace && workspace->mapping_size > KEPT_BYTES)
        empty(this_threads());
}
