/* Growing text, for logs and reports. The compiler exits if it runs out of memory. */
#ifndef WEFT_COMPILER_SUPPORT_TEXT_H
#define WEFT_COMPILER_SUPPORT_TEXT_H

#include <stddef.h>

struct weft_text {
    char *bytes; /* NUL-terminated, or null while empty */
    size_t length, capacity;
};

void weft_text_append(struct weft_text *text, const void *bytes, size_t length);
__attribute__((format(printf, 2, 3))) void weft_text_print(struct weft_text *text,
                                                           const char *format, ...);
void weft_text_free(struct weft_text *text);

#endif
