/* How much of the machine Weft takes. Each is found once. */
#ifndef WEFT_RUNTIME_BASE_ALLOWANCE_H
#define WEFT_RUNTIME_BASE_ALLOWANCE_H

#include <stdint.h>

#define WEFT_MAX_COMPUTE_UNITS 1024

unsigned weft_compute_units(void);

/* For all buffers, images and shared allocations together. */
uint64_t weft_device_memory_bytes(void);

#endif
