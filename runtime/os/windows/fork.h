#ifndef WEFT_RUNTIME_OS_WINDOWS_FORK_H
#define WEFT_RUNTIME_OS_WINDOWS_FORK_H

#include <stdbool.h>

/* The process is exiting, so a new thread would never run. */
extern bool weft_is_last_thread;

#endif
