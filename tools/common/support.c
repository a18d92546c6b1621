#include "tools/common/support.h"

#include "tools/common/command.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* One write, so that the lines of parallel runs do not mix. */
static void print_message(const char *format, va_list arguments)
{
    char message[8192];
    vsnprintf(message, sizeof message, format, arguments);
    fflush(stdout);
    fprintf(stderr, "weft: %s\n", message);
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
}

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    exit(EXIT_BAD_USAGE);
}

void *need(void *memory)
{
    if (!memory)
        die("out of memory");
    return memory;
}

char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return need(length < 0 ? NULL : text);
}

char *read_file(const char *path, size_t limit, size_t *size)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    char *bytes = NULL;
    size_t length = 0, capacity = 0;
    while (length == capacity && length <= limit) {
        capacity = capacity ? capacity * 2 : 4096;
        bytes = need(realloc(bytes, capacity + 1));
        length += fread(bytes + length, 1, capacity - length, file);
    }
    int error = ferror(file) ? errno : length > limit ? EFBIG : 0;
    fclose(file);
    if (error) {
        free(bytes);
        errno = error;
        return NULL;
    }
    bytes[length] = '\0';
    if (size)
        *size = length;
    return bytes;
}

char *after_byte_order_mark(char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return text + (strncmp(text, mark, strlen(mark)) ? 0 : strlen(mark));
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wbe");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        die("cannot write %s: %m", path);
}

bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

char *valid_text(const char *bytes, size_t length)
{
    /* Through UTF-32, since glibc lets numbers past U+10FFFF from UTF-8 to UTF-8. */
    static iconv_t decoder;
    if (!decoder && (decoder = iconv_open("UTF-32LE", "UTF-8")) == (iconv_t)-1)
        die("the C library cannot read UTF-8: %m");
    char *text = need(malloc(3 * length + 1)), *end = text;
    for (char *next = (char *)bytes; length;) {
        char wide[1024], *start = next, *out = wide;
        iconv(decoder, &next, &length, &out, &(size_t){sizeof wide});
        end = mempcpy(end, start, next - start);
        if (next == start) {
            end = stpcpy(end, "\xef\xbf\xbd");
            next++, length--;
        }
    }
    *end = '\0';
    return text;
}

char *shell_word(const char *text)
{
    const char *at = text;
    while (*at && (isalnum((unsigned char)*at) || strchr("/._+-:,=@", *at)))
        at++;
    if (!*at && *text)
        return format_text("%s", text);
    char *word = need(malloc(strlen(text) * 4 + 3)), *out = word;
    *out++ = '\'';
    for (at = text; *at; at++)
        out = *at == '\'' ? stpcpy(out, "'\\''") : mempcpy(out, at, 1);
    memcpy(out, "'", 2);
    return word;
}
