#ifndef WEFT_COMPILER_OS_UTF16_H
#define WEFT_COMPILER_OS_UTF16_H

#include "compiler/support/text.h"

#include <stdbool.h>

/* Appends as UTF-8 what starts with a byte-order mark. A half character at the end is dropped. */
bool weft_decode_utf16(const void *bytes, size_t size, struct weft_text *text);

#endif
