/* A copy of the driver whose allocations are counted, and fail on demand. It starts no thread, so
 * that they come in the same order each time. */
#ifndef WEFT_TESTS_PROGRAMS_LINUX_RATIONING_H
#define WEFT_TESTS_PROGRAMS_LINUX_RATIONING_H

#include <stdbool.h>

struct ration {
    long left;       /* allocations until one fails; negative once it has, or for none to */
    bool stays_dry;  /* every later one fails too */
    bool has_failed; /* set by the driver */
    long held_blocks, mapped_bytes;
};

/* The name of the driver's struct ration. */
#define RATION_SYMBOL "weft_ration"

#endif
