/* Unset bytes that reach the host. */
#ifndef WEFT_RUNTIME_SANITIZE_READBACK_H
#define WEFT_RUNTIME_SANITIZE_READBACK_H

#include "abi/sanitize.h"
#include "runtime/sanitize/blocks.h"

struct weft_box;
struct weft_jit_kernel;

/* The origin for unset values of a kernel's own that it stores here; 0 if there are too many. */
uint8_t weft_origin_of_store(const struct weft_jit_kernel *jit,
                             const struct weft_sanitizer_table *table, struct weft_place place);

/* The running command shows these bytes to the host. */
void weft_check_readback(const struct weft_box *box, const size_t region[3]);

#endif
