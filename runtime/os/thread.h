/* The driver's own threads. */
#ifndef WEFT_RUNTIME_OS_THREAD_H
#define WEFT_RUNTIME_OS_THREAD_H

#include <stdbool.h>

/* Starts a detached thread that takes none of the application's signals and keeps to the process's
 * CPUs. `name` has 15 letters at most. Fails if the system allows no more threads. */
bool weft_thread_start(const char *name, void *(*main)(void *), void *argument);

#endif
