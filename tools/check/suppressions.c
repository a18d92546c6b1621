/* The file of known findings. A line is KIND KERNEL [FILE[:LINE]], and # starts a comment. */
#include "tools/check/check.h"
#include "tools/common/command.h"
#include "tools/common/support.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 16 << 20 };

struct suppression {
    struct suppression *next;
    const char *kind, *kernel, *file;
    unsigned long line; /* 0 for any */
};

static struct suppression *suppressions;
static char *text; /* which they point into */

static char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, " \t");
    *rest = word + strcspn(word, " \t");
    if (**rest)
        *(*rest)++ = '\0';
    return word;
}

static bool names_a_kind(const char *pattern)
{
    for (size_t i = 0; i < COUNT_OF(check_kinds); i++)
        if (matches_pattern(pattern, check_kinds[i].name))
            return true;
    return false;
}

/* Such as a no-break space, from a web page. */
static void make_spaces_plain(char *line)
{
    for (char *space; (space = strstr(line, "\xc2\xa0"));)
        space[0] = space[1] = ' ';
}

/* A # within a word is part of a file's name. */
static size_t length_before_comment(const char *line)
{
    size_t length = 0;
    while (line[length] &&
           (line[length] != '#' || (length && !isspace((unsigned char)line[length - 1]))))
        length++;
    return length;
}

/* The short names of C++ kernels have scopes, template arguments and a hash. */
static bool can_match_kernels(const char *pattern)
{
    for (const unsigned char *at = (const unsigned char *)pattern; *at; at++)
        if (!isalnum(*at) && *at < 0x80 && !strchr("_$*?[]!^-:<>#,", *at))
            return false;
    return !matches_pattern("*[!:]:[0-9]*", pattern);
}

/* Refuses what would otherwise be a pattern that never matches. */
static char *read_file_pattern(char *file, const char *path, size_t number)
{
    if (strchr(file, '\\') || strchr("\"'`", *file ? *file : ' ') || strstr(file, "//") ||
        strstr(file, " /*"))
        die("%s:%zu: '%.100s' is not a file's name: give it with no quotes and with / between "
            "folders, and start a comment with #",
            path, number, file);
    const char *last_word = strrchr(file, ' ');
    if (last_word && memchr(file, '.', last_word - file) && !strpbrk(last_word, "./*"))
        die("%s:%zu: '%.100s' is more than a file's name; start a comment with #", path, number,
            file);
    while (!strncmp(file, "./", 2))
        file += 2;
    /* Findings name a file from the working folder. */
    char *folder = need(real_path("."));
    size_t length = strlen(folder);
    file += !strncmp(file, folder, length) && file[length] == '/' ? length + 1 : 0;
    free(folder);
    return file;
}

static void read_line(char *line, const char *path, size_t number)
{
    make_spaces_plain(line);
    size_t length = length_before_comment(line);
    while (length && isspace((unsigned char)line[length - 1]))
        length--;
    line[length] = '\0';
    struct suppression read = {.next = suppressions, .kind = next_word(&line)};
    if (!*read.kind)
        return;
    read.kernel = next_word(&line);
    if (!names_a_kind(read.kind))
        die("%s:%zu: there is no kind of finding '%.100s'", path, number, read.kind);
    if (!*read.kernel)
        die("%s:%zu: a kernel's name or * must follow the kind", path, number);
    if (!can_match_kernels(read.kernel))
        die("%s:%zu: '%.100s' is no kernel's name; a line is KIND KERNEL [FILE[:LINE]]", path,
            number, read.kernel);
    char *file = read_file_pattern(line + strspn(line, " \t"), path, number);
    char *colon = strrchr(file, ':');
    if (colon) {
        char *end;
        read.line = strtoul(colon + 1, &end, 10);
        if (!isdigit((unsigned char)colon[1]) || *end || !read.line ||
            memchr(file, ':', colon - file))
            die("%s:%zu: '%.100s' is not FILE or FILE:LINE", path, number, file);
        *colon = '\0';
    }
    read.file = file;
    suppressions = memcpy(need(malloc(sizeof read)), &read, sizeof read);
}

void suppressions_load(const char *path)
{
    size_t number = 0, size;
    text = read_file(path, MOST_BYTES, &size);
    if (!text)
        die("cannot read the suppressions in %s: %m", path);
    if (strlen(text) != size)
        die("%s is not plain text; if it is UTF-16, save it as UTF-8", path);
    const char *line_end = strchr(text, '\n') ? "\n" : "\r";
    for (char *rest = after_byte_order_mark(text), *line; (line = strsep(&rest, line_end));)
        read_line(line, path, ++number);
}

/* The pattern may leave out any of the folders that the name starts with. */
static bool matches_place(const struct suppression *suppression, struct place place)
{
    if (!place.file || (suppression->line && suppression->line != place.line))
        return false;
    for (const char *name = place.file->name; !matches_pattern(suppression->file, name); name++)
        if (!(name = strchr(name, '/')))
            return false;
    return true;
}

static bool matches_stack(const struct suppression *suppression, const struct stack *stack)
{
    for (size_t i = 0; i < stack->count; i++)
        if (matches_place(suppression, stack->frames[i].place))
            return true;
    return false;
}

bool suppressions_match(const struct finding *finding)
{
    for (const struct suppression *s = suppressions; s; s = s->next)
        if (matches_pattern(s->kind, finding->kind->name) &&
            matches_pattern(s->kernel, finding->kernel) &&
            (!*s->file || matches_place(s, finding->place) ||
             matches_place(s, finding->note_place) ||
             (!*finding->kernel && matches_stack(s, &finding->stacks[0]))))
            return true;
    return false;
}
