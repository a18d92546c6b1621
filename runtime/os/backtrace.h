/* The call stacks of the application's threads. */
#ifndef WEFT_RUNTIME_OS_BACKTRACE_H
#define WEFT_RUNTIME_OS_BACKTRACE_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

enum { WEFT_MOST_FRAMES = 32 };

/* This thread's return addresses, from `first` outwards; only `first` if that is not among them.
 * Returns how many. Safe in a signal handler once it has been called outside one. */
unsigned weft_take_backtrace(void *first, void *frames[WEFT_MOST_FRAMES]);

/* The file that code was loaded from, and its address in that file. */
bool weft_locate_code(const void *code, char path[PATH_MAX], uintptr_t *address);

#endif
