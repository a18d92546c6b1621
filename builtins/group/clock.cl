/* cl_khr_kernel_clock. The CPU's time-stamp counter serves every scope. */
#include "builtins/families.h"

#define CLOCK(scope)                            \
    BUILTIN ulong clock_read_##scope(void)      \
    {                                           \
        return __builtin_readcyclecounter();    \
    }                                           \
    BUILTIN uint2 clock_read_hilo_##scope(void) \
    {                                           \
        return as_uint2(clock_read_##scope());  \
    }
CLOCK(device)
CLOCK(work_group)
CLOCK(sub_group)
