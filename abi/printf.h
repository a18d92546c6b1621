/* How a kernel's printf hands its arguments to the runtime. */
#ifndef WEFT_ABI_PRINTF_H
#define WEFT_ABI_PRINTF_H

#include <stdint.h>

enum weft_printf_kind {
    WEFT_PRINTF_END,
    WEFT_PRINTF_INTEGER, /* zero-extended */
    WEFT_PRINTF_REAL,    /* as a double */
    WEFT_PRINTF_POINTER,
    WEFT_PRINTF_OTHER, /* has no elements */
};

/* Arguments carry their types, so a format that does not match them reads nothing it should not. */
struct weft_printf_type {
    uint8_t kind;
    uint8_t bits;  /* of an integer element */
    uint8_t count; /* of elements */
};

#define WEFT_PRINTF_SYMBOL "weft_rt_printf"

/* `values` holds 8 bytes for each element of each argument. Returns 0, or -1 on failure. */
WEFT_KERNEL_ABI int weft_rt_printf(const char *format, const struct weft_printf_type *types,
                                   const uint64_t *values);

#endif
