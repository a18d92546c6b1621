#include "runtime/os/stream.h"

#include "abi/windows/wide.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <locale.h>

/* mingw-w64's printf, which is linked in, gets this in place of the application's locale. */
struct lconv *__wrap_localeconv(void)
{
    static struct lconv plain = {.decimal_point = ".", .thousands_sep = "", .grouping = ""};
    return &plain;
}

void *weft_stream_begin(FILE *stream)
{
    _lock_file(stream);
    return stream;
}

void weft_stream_end(FILE *stream, void *begun)
{
    (void)begun;
    _unlock_file(stream);
}

static FILE *open_copy(HANDLE handle)
{
    HANDLE self = GetCurrentProcess(), copy;
    if (!DuplicateHandle(self, handle, self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return NULL;
    int descriptor = _open_osfhandle((intptr_t)copy, _O_TEXT);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, "w");
    if (descriptor < 0)
        CloseHandle(copy);
    else if (!stream)
        _close(descriptor);
    return stream;
}

/* Most applications have another C library. When one redirects its output, our own stdout keeps the
 * closed handle, whose number may by then be some other file's. */
FILE *weft_output_open(FILE *standard)
{
    _lock_file(standard);
    fflush(standard);
    FILE *stream =
        open_copy(GetStdHandle(standard == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE));
    if (!stream)
        _unlock_file(standard);
    return stream;
}

void weft_output_close(FILE *standard, FILE *output)
{
    fclose(output);
    _unlock_file(standard);
}

FILE *weft_stream_open(const char *path)
{
    wchar_t wide[PATH_MAX];
    errno = ENAMETOOLONG;
    return weft_widen(path, wide) ? _wfopen(wide, L"rbN") : NULL;
}
