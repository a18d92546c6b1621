#include "tools/common/support.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *read_stream(FILE *file, size_t limit, size_t *size)
{
    char *bytes = NULL;
    size_t length = 0, capacity = 0;
    while (length == capacity && length <= limit) {
        capacity = capacity ? capacity * 2 : 4096;
        bytes = need(realloc(bytes, capacity + 1));
        length += fread(bytes + length, 1, capacity - length, file);
    }
    int error = ferror(file) ? errno : length > limit ? EFBIG : 0;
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

char *read_file(const char *path, size_t limit, size_t *size)
{
    FILE *file = open_file(path, "r");
    if (!file)
        return NULL;
    char *bytes = read_stream(file, limit, size);
    int error = errno;
    fclose(file);
    errno = error;
    return bytes;
}

char *read_until(FILE *file, char end, size_t *size)
{
    char *bytes = NULL;
    size_t length = 0, capacity = 0;
    for (int byte; (!length || bytes[length - 1] != end) && (byte = getc(file)) != EOF;) {
        if (length + 2 > capacity)
            bytes = need(realloc(bytes, capacity = 2 * capacity + 128));
        bytes[length++] = (char)byte;
        bytes[length] = '\0';
    }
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
    FILE *file = open_file(path, "w");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        die("cannot write %s: %m", path);
}

char *valid_text(const char *bytes, size_t length)
{
    char *text = need(malloc(3 * length + 1)), *end = text;
    for (size_t step; length; bytes += step, length -= step) {
        size_t valid = valid_start(bytes, length);
        end = valid ? mempcpy(end, bytes, valid) : stpcpy(end, "\xef\xbf\xbd");
        step = valid ? valid : 1;
    }
    *end = '\0';
    return text;
}
