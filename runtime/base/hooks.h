/* The only way from the rest of the library to the sanitizer (`weft check`). Call a hook as
 *
 *     if (weft_hooks)
 *         weft_hooks->freeing(start);
 *
 * so that an ordinary run pays one load for it. */
#ifndef WEFT_RUNTIME_BASE_HOOKS_H
#define WEFT_RUNTIME_BASE_HOOKS_H

#include "runtime/base/destructor_callbacks.h"
#include "runtime/base/opencl.h"

struct weft_box;
struct weft_command;
struct weft_enqueue;
struct weft_grid;
struct weft_module;
struct weft_object;
struct weft_storage;

/* So many released objects stay recognisable as such. */
enum { WEFT_QUARANTINED_OBJECTS = 1 << 16 };

/* No member is null. */
struct weft_hooks {
    /* The weft_sanitize_flags of abi/sanitize.h that kernels are compiled with. */
    uint32_t (*compile_flags)(void);
    /* What instrumented kernels call. */
    const struct weft_import *imports;

    /* Memory that the library has allocated, and that the application has not set yet. */
    void (*allocated)(void *start, size_t size, cl_mem_flags flags, bool host_may_write);
    /* The application asks to free what may be shared memory. */
    void (*freeing)(void *start);
    /* May take the storage over, and leave it empty. */
    void (*freed)(void *start, struct weft_storage *storage);
    /* Before the bytes move. `from` is null for a fill. */
    void (*transferred)(const struct weft_box *to, const struct weft_box *from,
                        const size_t region[3]);
    void (*initialised)(const void *start, size_t size);
    /* The running command is about to use all of an object, in a way that no other hook shows. */
    void (*uses)(cl_mem memory, bool writes);

    /* Each takes over a command, and returns one that also notes when the map begins or ends.
     * Either command is null if memory ran out. `pointer` is the application's. */
    struct weft_command *(*map)(struct weft_command *map, const struct weft_box *box,
                                const size_t region[3], cl_map_flags flags, const void *pointer);
    struct weft_command *(*unmap)(struct weft_command *unmap, cl_mem owner, const void *pointer);
    void (*memory_destroyed)(cl_mem memory);

    /* An entry point, with a thunk round it that notes which call the thread is in. */
    weft_any_function *(*wrap)(const char *name, weft_any_function *function);

    /* Before a command is put in its queue, and in place of its kind's `run` even if it is doomed.
     */
    void (*submitted)(struct weft_command *command, const struct weft_enqueue *enqueue);
    cl_int (*run)(struct weft_command *command);
    /* The application learns that an event has ended, or all that a queue or a context had. */
    void (*awaited)(const struct weft_object *object);
    void (*user_event_ends)(cl_event event);

    /* Runs a launch, by calling `run_group` for each group on any thread. `table` is the variant's.
     * Either gives false if memory ran out. */
    bool (*launch)(const struct weft_grid *grid, const void *table, bool may_wait,
                   unsigned most_helpers, bool (*run_group)(void *state, uint64_t group),
                   void *state);
    void (*module_loaded)(struct weft_module *module);

    void (*built)(cl_program program);
    void (*call_failed)(const char *format, const char *message);
    /* The application has taken its first reference to an object (1), or let its last go (-1). */
    void (*held)(struct weft_object *object, int change);
    /* In place of `free`. */
    void (*free_object)(struct weft_object *object);
    /* A call is about to refuse this as no live object of the type. It may be no object at all. */
    void (*stale)(const struct weft_object *object, unsigned type);
};

/* Null in an ordinary run. Set before there is any object. */
extern const struct weft_hooks *weft_hooks;

#endif
