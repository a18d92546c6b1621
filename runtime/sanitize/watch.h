/* The launch that is being checked. There is one at a time, and one thread runs its groups in
 * order, so nothing here needs a lock and every run of a program has the same findings. */
#ifndef WEFT_RUNTIME_SANITIZE_WATCH_H
#define WEFT_RUNTIME_SANITIZE_WATCH_H

#include "abi/check.h"
#include "abi/sanitize.h"
#include "runtime/exec/grid.h"
#include "runtime/sanitize/blocks.h"

/* Each sends an access off the quick path. */
enum weft_caution {
    WEFT_NO_WRITES = 1 << 0,
    WEFT_NO_READS = 1 << 1,
    WEFT_PARTLY_MAPPED = 1 << 2,
};

/* An object that pointers may come from. */
struct weft_watched {
    uintptr_t start;
    uint64_t size;
    uint8_t *labels;              /* null if it is always initialised */
    struct weft_history *history; /* null if it cannot have races */
    struct weft_block *block;
    struct weft_watched *next; /* of a work-item's variables, or of the blocks that were found */
    uint32_t variable;         /* WEFT_HANDLE_UNKNOWN for such a block */
    uint8_t space, cautions;
};
_Static_assert(sizeof(struct weft_watched) <= WEFT_SANITIZE_RECORD_BYTES,
               "kernels make room for it");

struct weft_item {
    struct weft_watched *variables;
    uint32_t waiting_at; /* a barrier's site, plus 1 */
    uint8_t fences;
    bool may_depart;
    /* Times, as races.c keeps them. */
    uint64_t acquired, released;
    uint64_t sub_group_barrier; /* only of a sub-group's first item */
};

/* The latest read of unset memory at one site. */
struct weft_unset_read {
    uint32_t site, item;
    uint64_t group, address;
    const struct weft_watched *object;
};

struct weft_watch {
    const struct weft_grid *grid;
    const struct weft_sanitizer_table *table;
    const struct weft_site *sites;
    const struct weft_tracked_variable *variables;

    struct weft_watched *objects; /* for each variable */
    uint64_t object_count;
    struct weft_watched *found;
    struct weft_watched untracked; /* all memory that the library knows nothing of */
    uint8_t *zeros;                /* enough for any load */
    bool finds_races;
    bool bars_host_memory; /* the device could not reach it */

    uint64_t group;
    uint32_t item_count;
    struct weft_item *items; /* and one more for asynchronous copies */

    struct weft_unset_read unset_reads[WEFT_LABEL_ORIGIN + 1 - WEFT_FIRST_READ_ORIGIN];
    unsigned unset_read_count;
    struct weft_tally **tallies; /* for each site */
    uint64_t *counts;
};

extern struct weft_watch weft_watch;

/* launch.c */
void weft_abandon_launch(void);
void weft_group_shape(uint64_t group, uint64_t id[3], uint32_t size[3]);

/* objects.c */
bool weft_watch_objects(void);
void weft_reset_objects(void); /* for the next group */
void weft_free_objects(void);
/* Never null: it is the null or the unknown object if nothing is there. */
struct weft_watched *weft_object_at(uint64_t item, uintptr_t address, bool is_global);

static inline bool weft_is_sub_group_site(uint32_t site)
{
    unsigned kind = weft_watch.sites[site].kind;
    return kind == WEFT_SITE_SUB_GROUP_BARRIER || kind == WEFT_SITE_SUB_GROUP_FUNCTION;
}

static inline struct weft_watched *weft_object_for(uint64_t handle)
{
    return handle < weft_watch.object_count ? &weft_watch.objects[handle]
                                            : (struct weft_watched *)handle;
}

/* coverage.c */
void weft_add_coverage(const struct weft_jit_kernel *jit, const struct weft_sanitizer_table *table,
                       const uint64_t *counts);

#endif
