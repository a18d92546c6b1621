/* Memory straight from the system, apart from the application's heap. */
#ifndef WEFT_RUNTIME_OS_PAGES_H
#define WEFT_RUNTIME_OS_PAGES_H

#include <stdbool.h>
#include <stddef.h>

#define WEFT_HUGE_PAGE ((size_t)2 << 20)

size_t weft_page_bytes(void);

/* Writable zeros, of which only the pages that are touched take memory. Null if memory runs out. */
void *weft_pages_map(size_t bytes);
/* The same, in huge pages where the system has them. The first huge page starts `lead` bytes in.
 * Both sizes are whole pages. */
void *weft_pages_map_huge(size_t bytes, size_t lead);
/* Takes a whole mapping. */
void weft_pages_unmap(void *start, size_t bytes);

/* Whether all these bytes are in some mapping, which need not be ours. */
bool weft_pages_exist(const void *start, size_t bytes);

/* The rest take whole pages of a mapping. */

/* Makes them fault on any access, where the first says that it can. */
bool weft_pages_can_be_forbidden(const void *start);
void weft_pages_forbid(void *start, size_t bytes);
/* Undoes that. */
void weft_pages_allow(void *start, size_t bytes);
/* Gives their memory back, so that they read as zero. Fails if they are locked in memory. */
bool weft_pages_discard(void *start, size_t bytes);
/* Lets the system discard any of them whenever it is short, until they are next written. */
bool weft_pages_offer(void *start, size_t bytes);
/* Makes a whole mapping executable and read-only. Fails if the system's policy forbids that. */
bool weft_pages_make_code(void *start, size_t bytes);

/* From the heap, for small things. `bytes` is a multiple of `alignment`. */
void *weft_aligned_alloc(size_t alignment, size_t bytes);
void weft_aligned_free(void *start);

#endif
