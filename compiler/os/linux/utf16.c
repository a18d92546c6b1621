#include "compiler/os/utf16.h"

#include <iconv.h>

bool weft_decode_utf16(const void *bytes, size_t size, struct weft_text *text)
{
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    if (decoder == (iconv_t)-1)
        return false;
    char *next = (char *)bytes, piece[4096], *end;
    do {
        end = piece;
        iconv(decoder, &next, &size, &end, &(size_t){sizeof piece});
        weft_text_append(text, piece, end - piece);
    } while (end > piece);
    iconv_close(decoder);
    return size < 4;
}
