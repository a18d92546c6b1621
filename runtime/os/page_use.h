/* Whether pages get used, from the marks that the system keeps for paging. Unlike forbidding them,
 * this changes nothing for the application, whose system calls count as uses too. */
#ifndef WEFT_RUNTIME_OS_PAGE_USE_H
#define WEFT_RUNTIME_OS_PAGE_USE_H

#include <stdbool.h>
#include <stddef.h>

/* For pages that were forbidden until just now, so that no CPU remembers them. It may forget the
 * use of other pages too. Fails if the system keeps no such marks. */
bool weft_forget_page_use(void *start, size_t bytes);
/* Since then. The system's own housekeeping may, rarely, look like a use. */
bool weft_pages_were_used(void *start, size_t bytes);

#endif
