#include "compiler/support/text.h"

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

void weft_text_vprint(struct weft_text *text, const char *format, va_list arguments)
{
    char *printed;
    int length = vasprintf(&printed, format, arguments);
    if (length < 0)
        abort();
    weft_text_append(text, printed, (size_t)length);
    free(printed);
}

void weft_text_print(struct weft_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    weft_text_vprint(text, format, arguments);
    va_end(arguments);
}

void weft_text_free(struct weft_text *text)
{
    free(text->bytes);
    *text = (struct weft_text){0};
}

bool weft_is_listed(const char *list, const char *word)
{
    while (list && *list) {
        size_t length = strcspn(list, ", ");
        if (length == strlen(word) && !strncmp(list, word, length))
            return true;
        list += length + (list[length] != '\0');
    }
    return false;
}
