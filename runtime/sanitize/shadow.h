/* The sanitizer's large allocations. They are counted together with the application's buffers, so
 * that checking can stop with a message before the system kills the process. */
#ifndef WEFT_RUNTIME_SANITIZE_SHADOW_H
#define WEFT_RUNTIME_SANITIZE_SHADOW_H

#include <stddef.h>
#include <stdint.h>

/* Zeros. Null if there is no room. */
void *weft_shadow_new(size_t bytes);
/* `shadow` may be null. */
void weft_shadow_free(void *shadow, size_t bytes);
/* Zeroes a part of one, and gives back the pages that it can. */
void weft_shadow_clear(void *start, size_t bytes);

/* Gives back those pages of a large part that hold only zeros. */
void weft_shadow_trim(void *start, size_t bytes);

/* For a buffer that comes into use, or goes. */
void weft_count_memory(int64_t bytes);
/* `task` is as in "to check kernel 'sum'". */
void weft_report_no_room(const char *task);

#endif
