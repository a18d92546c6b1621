/* The ways in which people write a wait, as OpenCL C. In each, `flag` is a volatile pointer to the
 * lock or mailbox, and `word` a plain one. */
#ifndef WEFT_TESTS_GENERATOR_PROTOCOLS_H
#define WEFT_TESTS_GENERATOR_PROTOCOLS_H

#include <stdbool.h>

struct protocol {
    const char *wait, *signal;
    bool needs_opencl_2;
    bool deals_tickets; /* and so leaves both words of its lock one higher */
};

enum { LOCK_PROTOCOLS = 9, FLAG_PROTOCOLS = 8 };

extern const struct protocol lock_protocols[LOCK_PROTOCOLS], flag_protocols[FLAG_PROTOCOLS];

#endif
