/* One mapping: a guard, the stack, the __local arguments, the scratch, and some slack. */
#include "runtime/exec/workspace.h"

#include "runtime/arch/cpu.h"
#include "runtime/os/sync.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    GRAIN = 64 * 1024, /* a multiple of every page size */
    /* For what kernels call, printf above all, and for the application's signal handlers. */
    STACK_MARGIN = 256 * 1024,
    /* A masked store to __local memory may rewrite up to a tile's worth of bytes before it. */
    STACK_GAP = 1024,
    PAGE = 4096,
    USUAL_LOCAL_BYTES = 32 * 1024,
    LEAST_BYTES = 256 * 1024,
    KEPT_BYTES = 64 * 1024 * 1024,
};

#define MOST_BYTES (UINT64_C(1) << 40)

static pthread_key_t key;
static bool has_key;

static void empty(struct weft_workspace *workspace)
{
    if (workspace->mapping)
        munmap(workspace->mapping, workspace->mapping_size);
    *workspace = (struct weft_workspace){0};
}

static void destroy(void *workspace)
{
    empty(workspace);
    free(workspace);
}

static void make_key(void)
{
    has_key = pthread_key_create(&key, destroy) == 0;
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
    size_t stack_end = GRAIN + STACK_MARGIN + stack_bytes;
    size_t size = stack_end + WEFT_LOCAL_ARGUMENT_ROOM + scratch_bytes + GRAIN;
    char *mapping =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    mprotect(mapping, GRAIN, PROT_NONE);
    *workspace = (struct weft_workspace){
        .stack_top = mapping + stack_end - STACK_GAP,
        .local_arguments = mapping + stack_end,
        .scratch = mapping + stack_end + WEFT_LOCAL_ARGUMENT_ROOM,
        .stack_bytes = stack_bytes,
        .scratch_bytes = scratch_bytes,
        .mapping = mapping,
        .mapping_size = size,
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
    struct weft_workspace *workspace = pthread_getspecific(key);
    if (workspace)
        return workspace;
    workspace = calloc(1, sizeof *workspace);
    if (pthread_setspecific(key, workspace) == 0)
        return workspace;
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
