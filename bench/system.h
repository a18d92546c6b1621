/* What the benchmark needs of the system. The code is in linux/ and windows/. */
#ifndef WEFT_BENCH_SYSTEM_H
#define WEFT_BENCH_SYSTEM_H

#include <stddef.h>

/* Calls `visit` with a lasting name for each installed driver. */
void list_installed_drivers(void (*visit)(void *state, const char *icd), void *state);

/* Calls body(bytes) in a new process, which has `icd` as its driver and an empty cache. The bytes
 * are copied there and back, however it ends. Returns null, or why it did not return from `body`.
 */
const char *run_apart(void (*body)(void *bytes), void *bytes, size_t size, const char *icd,
                      unsigned most_seconds);

/* The first thing that main does. In a process that run_apart started, it does not return. */
void serve_parent(void);

#endif
