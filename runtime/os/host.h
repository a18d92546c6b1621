/* The machine, and how much of it this process may use. */
#ifndef WEFT_RUNTIME_OS_HOST_H
#define WEFT_RUNTIME_OS_HOST_H

#include <stdbool.h>
#include <stdint.h>

/* UINT64_MAX where there is no limit. */
struct weft_allowance {
    uint64_t cpus;
    uint64_t memory_bytes;
};

struct weft_allowance weft_host_allowance(void);

uint64_t weft_host_cache_bytes(void); /* of the last level */
unsigned weft_host_megahertz(void);   /* 0 if unknown */

/* Whether weft_pages_map_huge gets any. */
bool weft_host_has_huge_pages(void);

/* Whether gl.h, counter.h and foreign_pages.h work on this system. */
extern const bool weft_host_can_share;

/* For CPUs that tell only the system what they have. The bits are those of ELF's AT_HWCAP. */
uint64_t weft_host_cpu_capabilities(void);

#endif
