/* The sanitizer's hooks. runtime/base/hooks.h says when each is called. */
#ifndef WEFT_RUNTIME_SANITIZE_CHECK_H
#define WEFT_RUNTIME_SANITIZE_CHECK_H

#include "runtime/base/hooks.h"

/* weft_sanitize_flags, or 0. */
extern uint32_t weft_checks;
/* The same, for what may run before that is set. */
uint32_t weft_sanitize_flags(void);
/* Once, before there is a device. */
void weft_check_set_up(void);

/* Memory that the library has allocated, and that nothing has set yet. */
void weft_check_allocated(void *start, size_t size, cl_mem_flags flags, bool host_may_write);
void weft_check_freeing(void *start);
void weft_check_freed(void *start, struct weft_storage *storage);
/* `from` is null for a fill. */
void weft_check_transferred(const struct weft_box *to, const struct weft_box *from,
                            const size_t region[3]);
void weft_check_initialised(const void *start, size_t size);
void weft_check_uses(cl_mem memory, bool writes);

/* Each takes over a command, and returns one that also notes when the map begins or ends. Either
 * command is null if memory ran out. `pointer` is the application's. */
struct weft_command *weft_check_map(struct weft_command *map, const struct weft_box *box,
                                    const size_t region[3], cl_map_flags flags,
                                    const void *pointer);
struct weft_command *weft_check_unmap(struct weft_command *unmap, cl_mem owner,
                                      const void *pointer);
void weft_check_memory_destroyed(cl_mem memory);

weft_any_function *weft_check_wrap(const char *name, weft_any_function *function);
void weft_check_submitted(struct weft_command *command, const struct weft_enqueue *enqueue);
cl_int weft_check_run(struct weft_command *command);
void weft_check_awaited(const struct weft_object *object);
void weft_check_user_event_ends(cl_event event);
bool weft_check_launch(const struct weft_grid *grid, const void *table, bool may_wait,
                       unsigned most_helpers, bool (*run_group)(void *state, uint64_t group),
                       void *state);

/* So that coverage also has the kernels that never run. */
void weft_check_list_lines(struct weft_module *module);

void weft_check_built(cl_program program);
void weft_check_call_failed(const char *format, const char *message);
/* The application has taken its first reference to an object (1), or let its last go (-1). */
void weft_check_held(struct weft_object *object, int change);
void weft_check_free_object(struct weft_object *object);
void weft_check_stale(const struct weft_object *object, unsigned type);

#endif
