/* As much of SPIR-V as both the library and the compiler read. All is safe on any bytes, at any
 * alignment. */
#ifndef WEFT_ABI_SPIRV_H
#define WEFT_ABI_SPIRV_H

#include "abi/record.h"

#include <stdbool.h>

enum { WEFT_SPIRV_HEADER_WORDS = 5, WEFT_SPIRV_VERSION_WORD = 1, WEFT_SPIRV_BOUND_WORD = 3 };

/* Null if `il` has SPIR-V's header and whole instructions, or else what is wrong with it. */
const char *weft_spirv_fault(struct weft_bytes il);

uint32_t weft_spirv_header_word(struct weft_bytes il, size_t index);

/* The bytes that the API takes for this specialisation constant, or 0 if the module has none. */
size_t weft_spirv_constant_size(struct weft_bytes il, uint32_t specialisation_id);

#endif
