/* The CPU that code is wanted for, as the library finds it. */
#ifndef WEFT_ABI_TARGET_H
#define WEFT_ABI_TARGET_H

#include <stdint.h>

/* All zero-padded, so that a target hashes as bytes. */
struct weft_target {
    char triple[32];    /* x86_64-unknown-linux-gnu or aarch64-unknown-linux-gnu */
    char tuning[32];    /* LLVM's name for the model, or "generic"; never enables an instruction */
    char features[448]; /* LLVM's names, as in "+sse2,+avx2,+fma" */
    uint32_t checks;    /* weft_sanitize_flags */
};

#endif
