/* The only way from the rest of the library to the sanitizer (`weft check`). Call a hook as
 *
 *     if (weft_hooks)
 *         weft_hooks->freed(start);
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

/* No member is null. */
struct weft_hooks {
    /* The weft_sanitize_flags of abi/sanitize.h that kernels are compiled with. */
    uint32_t (*compile_flags)(void);
    /* A function that instrumented kernels call; 0 if there is none of that name. */
    uintptr_t (*find_import)(const char *name);

    /* Memory that the library has allocated, and that the application has not set yet. */
    void (*allocated)(void *start, size_t size, cl_mem_flags flags, bool host_may_write);
    void (*freed)(void *start);
    /* `from` is null for a fill. */
    void (*transferred)(const struct weft_box *to, const struct weft_box *from,
                        const size_t region[3]);
    void (*initialised)(const void *start, size_t size);

    /* Each takes over a command, and returns one that also notes when the map begins or ends.
     * Either command is null if memory ran out. `pointer` is the application's. */
    struct weft_command *(*map)(struct weft_command *map, const struct weft_box *box,
                                const size_t region[3], cl_map_flags flags, const void *pointer);
    struct weft_command *(*unmap)(struct weft_command *unmap, cl_mem owner, const void *pointer);
    void (*memory_destroyed)(cl_mem memory);

    /* An entry point, with a thunk round it that notes which call the thread is in. */
    weft_any_function *(*wrap)(const char *name, weft_any_function *function);

    /* Before a command is put in its queue, and in place of its kind's `run`. */
    void (*submitted)(struct weft_command *command, const struct weft_enqueue *enqueue);
    cl_int (*run)(struct weft_command *command);

    /* Runs a launch, by calling `run_group` for each group on any thread. `table` is the variant's.
     * Either gives false if memory ran out. */
    bool (*launch)(const struct weft_grid *grid, const void *table,
                   bool (*run_group)(void *state, uint64_t group), void *state);
    void (*module_loaded)(struct weft_module *module);

    void (*call_failed)(const char *format, const char *message);
    /* The application has taken its first reference to an object (1), or let its last go (-1). */
    void (*held)(unsigned type, int change);
};

/* Null in an ordinary run. Set before there is any object. */
extern const struct weft_hooks *weft_hooks;

#endif
