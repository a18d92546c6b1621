/* Memory that lasts until the job ends, so that stages need free nothing, and containers in it. */
#ifndef WEFT_COMPILER_SUPPORT_MEMORY_H
#define WEFT_COMPILER_SUPPORT_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

#define WEFT_COUNT(array) (sizeof(array) / sizeof *(array))

/* Zeroed; never null. */
void *weft_job_memory(size_t bytes);
void weft_free_job_memory(void);
#define WEFT_NEW(type, count) ((type *)weft_job_memory(sizeof(type) * (count)))

/* Both containers start as {0}. */
struct weft_list {
    void **items;
    size_t count, capacity;
};
void weft_list_add(struct weft_list *list, void *item);
bool weft_list_has(const struct weft_list *list, const void *item);

struct weft_map {
    struct weft_map_entry {
        const void *key;
        void *value;
    } *entries;
    size_t count, capacity;
};
/* Null for a key that is not there. */
void *weft_map_get(const struct weft_map *map, const void *key);
void weft_map_put(struct weft_map *map, const void *key, void *value);
/* Uses the map as a set. False if the key was there already. */
bool weft_map_mark(struct weft_map *map, void *key);

#endif
