#include "compiler/os/utf16.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

bool weft_decode_utf16(const void *bytes, size_t size, struct weft_text *text)
{
    enum { MOST_UTF8_BYTES = 3 }; /* for a unit of UTF-16 */
    int count = (int)(size / 2);
    wchar_t *units = malloc(size);
    char *decoded = calloc(count, MOST_UTF8_BYTES);
    if (!units || !decoded)
        abort();
    memcpy(units, bytes, size);
    if (units[0] != 0xfeff)
        _swab((char *)units, (char *)units, 2 * count);
    count -= IS_HIGH_SURROGATE(units[count - 1]);
    int length = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units + 1, count - 1, decoded,
                                     count * MOST_UTF8_BYTES, NULL, NULL);
    weft_text_append(text, decoded, length);
    free(decoded);
    free(units);
    return length > 0 || count == 1;
}
