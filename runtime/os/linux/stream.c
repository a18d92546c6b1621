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

FILE *weft_output_open(FILE *standard)
{
    return standard;
}

/* The launch flushes stdout when it ends. */
void weft_output_close(FILE *standard, FILE *output)
{
    (void)standard, (void)output;
}

FILE *weft_stream_open(const char *path)
{
    return fopen(path, "rbe");
}
