/* Interrupts threads as they use the CPU, to see where they are. It installs a signal handler, so
 * it is only for `weft profile`. */
#ifndef WEFT_RUNTIME_OS_SAMPLER_H
#define WEFT_RUNTIME_OS_SAMPLER_H

#include <stdbool.h>
#include <stdint.h>

/* Called in a signal handler, with the CPU time that the sample stands for. */
typedef void weft_sample_handler(uintptr_t address, uint64_t cpu_ns);

bool weft_sampler_start(weft_sample_handler *handler);
/* Samples this thread until it ends. A forked child must ask again. */
void weft_sample_this_thread(void);

#endif
