#include "tools/os/text.h"

#include "tools/base/messages.h"
#include "tools/os/windows/errors.h"

#include <ctype.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

/* The C library's start-up reads this. A * in an argument is the program's affair. */
int _dowildcard = 0; /* NOLINT(bugprone-reserved-identifier) */

static UINT former_code_page;

static void restore_console(void)
{
    fflush(stdout);
    SetConsoleOutputCP(former_code_page);
}

void set_up_streams(void)
{
    setvbuf(stderr, NULL, _IONBF, 0); /* which it is not if it goes to a file or a pipe */
    _setmode(_fileno(stdin), O_BINARY);
    former_code_page = GetConsoleOutputCP();
    if (former_code_page && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
}

void set_variable(const char *name, const char *value)
{
    char *assignment = format_text("%s=%s", name, value ? value : "");
    if (_putenv(assignment) != 0 && value)
        die("cannot set %s: %m", name);
    free(assignment);
}

/* The C library has no stream in memory. A temporary file seldom reaches the disk. */
FILE *start_gathering(struct gathering *gathering)
{
    char folder[PATH_MAX] = "", path[PATH_MAX];
    GetTempPathA(sizeof folder, folder);
    if (!GetTempFileNameA(folder, "wft", 0, path) || !(gathering->stream = fopen(path, "w+bTDN")))
        die("cannot make a file in %s: %s; set TMP to a folder that can be written", folder,
            error_text(GetLastError()));
    return gathering->stream;
}

char *finish_gathering(struct gathering *gathering)
{
    FILE *stream = gathering->stream;
    bool is_written = fflush(stream) == 0 && !ferror(stream);
    size_t size = gathering->size = is_written ? (size_t)ftello(stream) : 0;
    gathering->text = need(calloc(size + 1, 1));
    if (!is_written || fseek(stream, 0, SEEK_SET) ||
        fread(gathering->text, 1, size, stream) != size)
        die("cannot write a temporary file: %m");
    fclose(stream);
    return gathering->text;
}

/* If the pattern's first part, which is no *, matches the byte, returns the rest. */
static const char *match_byte(const char *pattern, unsigned char byte)
{
    bool is_negated = *pattern == '[' && (pattern[1] == '!' || pattern[1] == '^');
    const char *first = pattern + 1 + is_negated;
    const char *end = *pattern == '[' && *first ? strchr(first + 1, ']') : NULL;
    if (!end)
        return *pattern == '?' || (unsigned char)*pattern == byte ? pattern + 1 : NULL;
    bool is_listed = false;
    for (const char *at = first; at < end; at++) {
        unsigned char low = *at;
        at += at[1] == '-' && at + 2 < end ? 2 : 0;
        is_listed |= low <= byte && byte <= (unsigned char)*at;
    }
    return is_listed != is_negated ? end + 1 : NULL;
}

/* After a mismatch, the last * takes one more byte. */
bool matches_pattern(const char *pattern, const char *text)
{
    for (const char *after_star = NULL, *retry = NULL, *rest; *text;) {
        if (*pattern == '*')
            after_star = ++pattern, retry = text;
        else if (*pattern && (rest = match_byte(pattern, *text)))
            pattern = rest, text++;
        else if (after_star)
            pattern = after_star, text = ++retry;
        else
            return false;
    }
    return !pattern[strspn(pattern, "*")];
}

size_t valid_start(const char *bytes, size_t length)
{
    enum { LONGEST_CHARACTER = 4 };
    for (size_t size = 1; size <= length && size <= LONGEST_CHARACTER; size++)
        if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, (int)size, NULL, 0))
            return size;
    return 0;
}

/* As programs split their command lines: backslashes are doubled only before a quote. */
char *shell_word(const char *text)
{
    const char *at = text;
    while (*at && (isalnum((unsigned char)*at) || strchr("/\\._+-:@", *at)))
        at++;
    if (!*at && *text)
        return format_text("%s", text);
    char *word = need(malloc(strlen(text) * 2 + 3)), *out = word;
    *out++ = '"';
    for (at = text; *at; at++) {
        char next = at[strspn(at, "\\")];
        if (next == '"' || !next)
            *out++ = '\\';
        *out++ = *at;
    }
    memcpy(out, "\"", 2);
    return word;
}
