#include "runtime/os/stream.h"

#include <locale.h>

void *weft_stream_begin(FILE *stream)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NULL;
    flockfile(stream);
    return uselocale(plain);
}

void weft_stream_end(FILE *stream, void *begun)
{
    if (!begun)
        return;
    freelocale(uselocale(begun));
    funlockfile(stream);
}
