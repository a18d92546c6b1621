/* The launch that is being checked. There is one at a time. Its findings are those of running its
 * groups in order on one thread; waves.c says how several threads can share the work even so. */
#ifndef WEFT_RUNTIME_SANITIZE_WATCH_H
#define WEFT_RUNTIME_SANITIZE_WATCH_H

#include "abi/check.h"
#include "abi/sanitize.h"
#include "runtime/exec/grid.h"
#include "runtime/sanitize/blocks.h"
#include "runtime/sanitize/calls.h"
#include "runtime/sanitize/ranges.h"

#include <stdalign.h>

#define WEFT_ALWAYS_INLINE __attribute__((always_inline)) static inline

/* Each sends an access off the quick path. */
enum weft_caution {
    WEFT_NO_WRITES = 1 << 0,
    WEFT_NO_READS = 1 << 1,
    WEFT_PARTLY_MAPPED = 1 << 2,
    WEFT_FREED = 1 << 3,
    WEFT_MAY_HANG = 1 << 4, /* the group has met a divergent barrier, or stalled */
};

/* What one runner has done with an object in global memory. */
struct weft_usage {
    struct weft_extent extents[WEFT_USE_COUNT]; /* empty if start is past end */
    /* All runners share these. They have no marks unless another command or the host could be
     * using the gaps in those extents. */
    struct weft_byte_set bytes[WEFT_USE_COUNT];
    struct weft_block *block;
    cl_mem memory; /* null unless it is a buffer or image argument */
    uint32_t element_bytes;
};

/* An object that pointers may come from. Each runner has its own copy. */
struct weft_watched {
    uintptr_t start;
    uint64_t size;
    uint8_t *labels;              /* null if it is always initialised */
    struct weft_history *history; /* null if it cannot have races */
    struct weft_usage *usage;     /* null unless the host knows the memory too */
    struct weft_watched *next;    /* of a work-item's variables, or of the blocks that were found */
    uint32_t variable;            /* WEFT_HANDLE_UNKNOWN for such a block */
    uint8_t space, cautions;
};
_Static_assert(sizeof(struct weft_watched) <= WEFT_SANITIZE_RECORD_BYTES,
               "kernels make room for it");

struct weft_item {
    struct weft_runner *runner;
    uint32_t index;
    uint32_t copies;     /* how many asynchronous ones it has started */
    uint32_t copy_owner; /* of the latest */
    uint32_t waiting_at; /* a barrier's site, plus 1 */
    uint32_t iterations;
    uint8_t fences;
    bool may_depart, writes_pixel;
    struct weft_watched *variables;
    /* Times, as races.c keeps them. */
    uint64_t acquired, released;
    uint64_t sub_group_barrier; /* only of a sub-group's first item */
};

struct weft_access {
    uint32_t site;
    uint32_t owner; /* the item's index, or from the group's size up for an asynchronous copy */
    struct weft_item *item;
    const struct weft_watched *object;
    uintptr_t address;
    uint64_t size;
};

/* The group's latest read of unset memory at one site. */
struct weft_unset_read {
    uint32_t site, owner;
    uint64_t address;
    const struct weft_watched *object;
    uint8_t label; /* that the memory had */
};

/* Times are multiples of weft_watch.step, which leaves a stamp's low bits for its owner. */
struct weft_clock {
    uint64_t now, group_start, group_release, barrier;
    uint64_t fence[2];    /* by is_local */
    bool has_finer_order; /* from sub-group barriers, atomics or asynchronous copies */
};

enum { WEFT_COPY_OWNERS = 64 };

/* A group's asynchronous copies, from the oldest that may not be over. */
struct weft_copies {
    struct weft_copy *all;
    uint32_t first, count, room;
    uint64_t fence; /* the time of the latest async_work_group_copy_fence */
    struct {
        uint32_t pending;
        uint64_t since;
    } owners[WEFT_COPY_OWNERS];
};

/* What a thread needs to run groups. */
struct weft_runner {
    alignas(WEFT_CACHE_LINE) struct weft_watched *objects; /* for each variable */
    struct weft_clock clock;
    uint64_t group;
    uint32_t item_count;
    uint32_t claim; /* stands for the group in a parallel wave, and is 0 in a serial one */
    struct weft_item *items;
    uint8_t *item_bytes; /* weft_watch.largest_access for each item */
    struct weft_usage *usages;
    struct weft_pointers *pointers;
    struct weft_arena *arena;
    struct weft_copies copies;
    struct weft_unset_read unset_reads[WEFT_LABEL_ORIGIN + 1 - WEFT_FIRST_READ_ORIGIN];
    unsigned unset_read_count;
    uint64_t idle_steps;         /* after a divergent barrier, since it last reached new memory */
    struct weft_tally **tallies; /* for each site */
    uint8_t *store_origins;      /* likewise */
    uint64_t *counts;
    struct weft_poll *polls; /* this and the next three are for stalls.c */
    uint64_t polled_barrier, stalled_steps, turn_steps;
    alignas(16) uint64_t elsewhere[2]; /* for atomic operations that must not happen */
    struct weft_escape *escape;        /* for weft_leave */
    bool is_taken;
    struct weft_runner *next;
};

struct weft_watch {
    const struct weft_site *sites;
    uint64_t object_count;
    uint8_t *zeros; /* enough for any load */
    uint64_t step, time_mask;
    atomic_bool is_left; /* a runner has left the wave */

    const struct weft_grid *grid;
    const struct weft_sanitizer_table *table;
    const struct weft_tracked_variable *variables;
    const struct weft_caller *caller;
    uint32_t most_items, largest_access;
    bool bars_host_memory; /* the device could not reach it */
    bool has_run_out;      /* of memory */

    /* Of the serial wave. */
    uint64_t groups_left; /* that have not started */
    uint64_t stalled_steps;
    unsigned most_helpers; /* threads for groups that wait */
    bool has_stalled;
    bool takes_turns; /* groups interleave, so races in global memory are not looked for */

    /* Each runner starts with a copy of these. */
    struct weft_watched *objects;
    struct weft_usage *usages;
    struct weft_watched *found;    /* only serial waves find any */
    struct weft_watched untracked; /* all memory that the library knows nothing of */
    struct weft_runner *runners;   /* the first runs serial waves */
    uint64_t *counts;
};

extern struct weft_watch weft_watch;

/* launch.c */
/* The running launch may be waiting for the host. */
extern atomic_bool weft_launch_may_wait;
/* Those that would start, but for the running one. */
extern atomic_uint weft_waiting_launches;
void weft_abandon_launch(void);
void weft_group_shape(uint64_t group, uint64_t id[3], uint32_t size[3]);

/* runners.c */
bool weft_set_up_runners(void);
/* One that no thread has, with its objects. Null if memory runs out. */
struct weft_runner *weft_take_runner(void);
void weft_put_runner(struct weft_runner *runner);
void weft_free_runners(void);
struct weft_runner *weft_own_runner(void);
void weft_begin_group(struct weft_runner *runner, uint64_t group);

/* waves.c */
void weft_run_waves(bool (*run_group)(void *state, uint64_t group), void *state);
/* Leaves the kernel. A parallel wave is then undone and run again; a serial one ends the launch. */
__attribute__((noreturn)) void weft_leave(struct weft_runner *runner);

/* For what depends on the order of the groups, or cannot be undone. */
static inline void weft_require_order(struct weft_runner *runner)
{
    if (runner->claim)
        weft_leave(runner);
}

/* objects.c */
bool weft_watch_objects(void);
void weft_free_objects(void);
/* What divides the size and offset of every write to it; 0 if there is none. */
uint64_t weft_write_grain(const struct weft_watched *object);
/* A block that is no argument. Null if none holds the address. */
struct weft_watched *weft_watch_block(struct weft_runner *runner, uintptr_t address);

/* usages.c */
/* Whether the host can reach it with no command. */
bool weft_is_the_hosts(const struct weft_usage *usage);
/* Before an object's first use. */
void weft_begin_usage(const struct weft_watched *object);
/* At the end of a launch, tells the rest of the sanitizer what it has touched. */
void weft_publish_usages(void);

/* pointers.c */
void weft_forget_pointers(struct weft_pointers *pointers);
/* Never null: it is the null or the unknown object if nothing is there. */
struct weft_watched *weft_object_at(struct weft_item *item, uintptr_t address, bool is_global);

/* barriers.c. Counts a step of a group that has met a divergent barrier. */
void weft_watch_for_hang(struct weft_runner *runner);

/* stalls.c. For an atomic or volatile access. */
void weft_watch_for_stall(const struct weft_access *access);
/* Gives the group's objects WEFT_MAY_HANG. */
void weft_suspect_hang(struct weft_runner *runner);
/* The group has done something that a wait would not. */
void weft_note_work(struct weft_runner *runner);

/* Groups that take turns count together. */
static inline uint64_t *weft_stalled_steps(struct weft_runner *runner)
{
    return runner->claim ? &runner->stalled_steps : &weft_watch.stalled_steps;
}

/* async_copies.c */
/* At a barrier, and at the group's end. */
void weft_retire_copies(struct weft_runner *runner, bool is_end);
bool weft_copy_is_pending(const struct weft_runner *runner, uint32_t owner, uint64_t time);

/* coverage.c */
void weft_add_coverage(const struct weft_jit_kernel *jit, const struct weft_sanitizer_table *table,
                       const uint64_t *counts);

static inline bool weft_is_sub_group_site(uint32_t site)
{
    unsigned kind = weft_watch.sites[site].kind;
    return kind == WEFT_SITE_SUB_GROUP_BARRIER || kind == WEFT_SITE_SUB_GROUP_FUNCTION;
}

static inline struct weft_watched *weft_object_for(const struct weft_item *item, uint64_t handle)
{
    return handle < weft_watch.object_count ? &item->runner->objects[handle]
                                            : (struct weft_watched *)handle;
}

/* Room that lasts until the item's next access. */
static inline uint8_t *weft_item_bytes(const struct weft_item *item)
{
    return item->runner->item_bytes + (size_t)item->index * weft_watch.largest_access;
}

WEFT_ALWAYS_INLINE void weft_note_use(const struct weft_access *access, enum weft_use use)
{
    struct weft_usage *usage = access->object->usage;
    if (!usage)
        return;
    struct weft_extent *extent = &usage->extents[use];
    uintptr_t end = access->address + access->size;
    extent->start = access->address < extent->start ? access->address : extent->start;
    extent->end = end > extent->end ? end : extent->end;
    if (usage->bytes[use].marks)
        weft_mark(&usage->bytes[use], access->address, access->size);
}

#endif
