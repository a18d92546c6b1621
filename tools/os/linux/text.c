#include "tools/os/text.h"

#include "tools/base/messages.h"

#include <ctype.h>
#include <fnmatch.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

void set_up_streams(void)
{
    /* They are so already. */
}

void set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, true);
    else
        unsetenv(name);
}

FILE *start_gathering(struct gathering *gathering)
{
    return gathering->stream = need(open_memstream(&gathering->text, &gathering->size));
}

char *finish_gathering(struct gathering *gathering)
{
    fclose(gathering->stream);
    return need(gathering->text);
}

bool matches_pattern(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, 0) == 0;
}

size_t valid_start(const char *bytes, size_t length)
{
    /* Through UTF-32, since glibc lets numbers past U+10FFFF from UTF-8 to UTF-8. */
    static iconv_t decoder;
    if (!decoder && (decoder = iconv_open("UTF-32LE", "UTF-8")) == (iconv_t)-1)
        die("the C library cannot read UTF-8: %m");
    char wide[1024], *next = (char *)bytes, *out = wide;
    iconv(decoder, &next, &length, &out, &(size_t){sizeof wide});
    return next - bytes;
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
