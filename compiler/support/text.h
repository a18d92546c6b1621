/* Growing text, for logs and reports. The compiler exits if it runs out of memory. */
#ifndef WEFT_COMPILER_SUPPORT_TEXT_H
#define WEFT_COMPILER_SUPPORT_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

struct weft_text {
    char *bytes; /* NUL-terminated, or null while empty */
    size_t length, capacity;
};

void weft_text_append(struct weft_text *text, const void *bytes, size_t length);
__attribute__((format(printf, 2, 3))) void weft_text_print(struct weft_text *text,
                                                           const char *format, ...);
__attribute__((format(printf, 2, 0))) void weft_text_vprint(struct weft_text *text,
                                                            const char *format, va_list arguments);
void weft_text_free(struct weft_text *text);

/* Whether a list, which may be null and has commas or spaces between its words, has this one. */
bool weft_is_listed(const char *list, const char *word);

#endif
