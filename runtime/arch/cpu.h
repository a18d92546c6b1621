/* The CPU that the application runs on, as far as WEFT_CPU lets it be used. */
#ifndef WEFT_RUNTIME_ARCH_CPU_H
#define WEFT_RUNTIME_ARCH_CPU_H

#include "abi/target.h"

#include <stdbool.h>

struct weft_cpu {
    struct weft_target target;
    char name[64];               /* the maker's name for it, never empty */
    const char *instruction_set; /* as WEFT_CPU spells it: "sse2", "avx2", "neon"... */
    unsigned vector_bytes;       /* of the widest floating-point register */
    bool has_fma;
    uint16_t pci_vendor; /* the PCI vendor ID of its maker */
};

/* Looks once; safe from any thread. */
const struct weft_cpu *weft_cpu(void);

#endif
