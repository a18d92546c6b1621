#ifndef WEFT_COMPILER_OS_CRASHES_H
#define WEFT_COMPILER_OS_CRASHES_H

#include <stdint.h>

enum weft_crash { WEFT_STACK_OVERFLOW, WEFT_BAD_ACCESS, WEFT_BAD_INSTRUCTION, WEFT_ABORTED };

/* It must not allocate or return. */
typedef void weft_crash_handler(enum weft_crash crash);

/* Also gives this thread 96 MiB of stack, and limits the process's memory. */
void weft_catch_crashes(weft_crash_handler *handler, uint64_t memory_bytes);

#endif
