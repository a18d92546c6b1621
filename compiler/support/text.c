#include "compiler/support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void weft_text_append(struct weft_text *text, const void *bytes, size_t length)
{
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 64;
        char *grown = realloc(text->bytes, text->capacity);
        if (!grown)
            abort();
        text->bytes = grown;
    }
    if (length)
        memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void weft_text_print(struct weft_text *text, const char *format, ...)
{
    char *printed;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&printed, format, arguments);
    va_end(arguments);
    if (length < 0)
        abort();
    weft_text_append(text, printed, (size_t)length);
    free(printed);
}

void weft_text_free(struct weft_text *text)
{
    free(text->bytes);
    *text = (struct weft_text){0};
}
