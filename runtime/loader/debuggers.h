/* Tells debuggers and profilers about loaded code. */
#ifndef WEFT_RUNTIME_LOADER_DEBUGGERS_H
#define WEFT_RUNTIME_LOADER_DEBUGGERS_H

#include <stddef.h>

/* Takes over `object`, a malloc'd ELF file whose sections have their load addresses.
 * Without memory it gives null, which weft_debugger_remove accepts. */
struct weft_debugger_entry *weft_debugger_add(void *object, size_t size);
void weft_debugger_remove(struct weft_debugger_entry *entry);

/* Does nothing without WEFT_PERF_MAP. `function` is null for the kernel's own code. */
void weft_perf_map_add(const void *start, size_t size, const char *kernel, const char *function);

#endif
