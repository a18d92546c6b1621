/* Which kernels are running, so that `weft run` can name one that crashes with no signal handler in
 * the application. The command makes the file that WEFT_RUNNING_FILE names, an array of
 * WEFT_RUNNING_COUNT slots. Each process maps it, and holds a slot for as long as a launch runs. */
#ifndef WEFT_ABI_RUNNING_H
#define WEFT_ABI_RUNNING_H

#include <stdatomic.h>
#include <stdint.h>

enum { WEFT_RUNNING_COUNT = 256 };

struct weft_running {
    _Atomic uint32_t process; /* 0 while free */
    char kernel[252];
};

#endif
