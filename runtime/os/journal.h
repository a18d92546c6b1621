/* The files that a checked process shares with others and with the command, as abi/check.h
 * describes. Each call opens its file anew, since the application may close any descriptor. */
#ifndef WEFT_RUNTIME_OS_JOURNAL_H
#define WEFT_RUNTIME_OS_JOURNAL_H

#include <stddef.h>
#include <stdint.h>

/* In one piece, to a file that exists. Returns a length that takes in the piece; 0 on failure. */
uint64_t weft_journal_append(const char *path, const void *bytes, size_t size);

/* Makes a file of these bytes. Processes that do so at once must give the same ones. */
void weft_journal_keep(const char *path, const void *bytes, size_t size);

/* A file as shared memory, which starts as zeros if the file is new. Null on failure. */
void *weft_journal_map(const char *path, size_t size);
void weft_journal_unmap(void *start, size_t size);

/* Wakes the command, and waits until the file `printed` has the length, the command has gone, or
 * weft_now_ns reaches the deadline. */
void weft_journal_ring(const char *bell, const char *printed, uint64_t length, uint64_t deadline);

#endif
