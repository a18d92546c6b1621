/* OpenCL gets a program as text with no name. The files that it came from are found again by
 * looking for their whole text in it, which allows for added definitions and joined files. */
#include "tools/common/sources.h"

#include "abi/check.h"
#include "tools/common/command.h"
#include "tools/common/support.h"

#include <ctype.h>
#include <ftw.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MOST_SOURCE_BYTES = 256 << 20,
    MOST_ENTRIES = 200000, /* in case the folder is / */
    LEAST_MATCHED_BYTES = 16,
};

struct candidate {
    struct candidate *next;
    const struct source_file *file;
    size_t length; /* without trailing space */
};

/* Lines of a program that are a file's. */
struct segment {
    struct segment *next;
    const struct source_file *file;
    unsigned long first, count;
};

struct known_file {
    char *key;
    struct source_file file;
    struct segment *segments;
};

static struct {
    const char *copies, *tree;
    void *files;
    struct candidate *candidates; /* the longest first */
    bool has_searched;
    size_t entries;
} sources;

void sources_set_up(const char *copies, const char *tree)
{
    sources.copies = copies;
    sources.tree = tree;
}

static int compare_keys(const void *left, const void *right)
{
    return strcmp(((const struct known_file *)left)->key, ((const struct known_file *)right)->key);
}

static struct known_file *look_up(const char *key, bool *is_new)
{
    struct known_file wanted = {.key = (char *)key};
    struct known_file **node = (struct known_file **)tfind(&wanted, &sources.files, compare_keys);
    *is_new = !node;
    if (node)
        return *node;
    struct known_file *known = need(calloc(1, sizeof *known));
    known->key = format_text("%s", key);
    return *(struct known_file **)need(tsearch(known, &sources.files, compare_keys));
}

static char *short_name(const char *path)
{
    char *here = real_path(".");
    size_t length = here ? strlen(here) : 0;
    bool is_inside = here && !strncmp(path, here, length) && path[length] == '/';
    free(here);
    return format_text("%s", is_inside ? path + length + 1 : path);
}

/* Without a byte order mark or the CR of CRLF, which many programs drop as they read a file. */
static char *read_source(const char *path)
{
    char *text = read_file(path, MOST_SOURCE_BYTES, NULL), *out = text;
    if (!text)
        return NULL;
    for (const char *at = after_byte_order_mark(text); *at; at++)
        if (at[0] != '\r' || at[1] != '\n')
            *out++ = *at;
    *out = '\0';
    return text;
}

static char *read_copy(const char *copy)
{
    char *path = format_text("%s/%s", sources.copies, copy);
    char *text = read_source(path);
    free(path);
    return text;
}

/* A name from #line may be anything, so only a plain file is read. */
static const struct source_file *named_file(const char *path, const char *copy)
{
    bool is_new;
    struct stat status;
    struct source_file *file = &look_up(path, &is_new)->file;
    if (!is_new)
        return file;
    file->name = short_name(path);
    file->is_on_disk = strncmp(path, WEFT_OWN_HEADERS, strlen(WEFT_OWN_HEADERS)) != 0 &&
                       stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (*copy)
        file->text = read_copy(copy);
    else if (file->is_on_disk)
        file->text = read_source(path);
    return file;
}

static void add_candidate(const char *path)
{
    char *whole_path = real_path(path);
    const struct source_file *file = whole_path ? named_file(whole_path, "") : NULL;
    free(whole_path);
    size_t length = file && file->text ? strlen(file->text) : 0;
    while (length && isspace((unsigned char)file->text[length - 1]))
        length--;
    if (length < LEAST_MATCHED_BYTES)
        return;
    /* Of equal files the one with the shortest name wins, and not its copy in a build folder. */
    struct candidate **link = &sources.candidates;
    while (*link &&
           ((*link)->length > length ||
            ((*link)->length == length && strlen((*link)->file->name) <= strlen(file->name))))
        link = &(*link)->next;
    struct candidate *candidate = need(malloc(sizeof *candidate));
    *candidate = (struct candidate){*link, file, length};
    *link = candidate;
}

static int visit(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    static const char *const endings[] = {".cl", ".clh", ".clcpp", ".ocl", ".opencl"};
    const char *name = path + walk->base, *ending = strrchr(name, '.');
    (void)status;
    if (++sources.entries > MOST_ENTRIES)
        return FTW_STOP;
    if (type == FTW_D)
        return walk->level && *name == '.' ? FTW_SKIP_SUBTREE : FTW_CONTINUE;
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++)
        if (!strcmp(ending, endings[i]))
            add_candidate(path);
    return FTW_CONTINUE;
}

static unsigned long count_lines(const char *text, const char *end)
{
    unsigned long count = 1;
    for (; text < end; text++)
        count += *text == '\n';
    return count;
}

static void find_segments(struct known_file *program)
{
    if (!sources.has_searched) {
        char *tree = real_path(sources.tree);
        if (tree)
            nftw(tree, visit, 16, FTW_PHYS | FTW_MOUNT | FTW_ACTIONRETVAL);
        free(tree);
    }
    sources.has_searched = true;
    const char *text = program->file.text;
    size_t size = text ? strlen(text) : 0;
    struct segment **link = &program->segments;
    for (const struct candidate *c = sources.candidates; text && c; c = c->next) {
        const char *start = memmem(text, size, c->file->text, c->length);
        if (!start)
            continue;
        *link = need(malloc(sizeof **link));
        **link = (struct segment){NULL, c->file, count_lines(text, start),
                                  count_lines(start, start + c->length)};
        link = &(*link)->next;
    }
}

struct place read_place(char **fields)
{
    const char *name = fields[0], *copy = fields[1];
    struct place place = {NULL, strtoul(fields[2], NULL, 10), strtoul(fields[3], NULL, 10)};
    if (strcmp(name, WEFT_MAIN_SOURCE) != 0) {
        char *path = use_slashes(format_text("%s", name));
        place.file = *path ? named_file(path, copy) : NULL;
        free(path);
        return place;
    }
    bool is_new;
    char *key = format_text("%s%s", name, copy);
    struct known_file *program = look_up(key, &is_new);
    free(key);
    if (is_new) {
        program->file.name = *copy ? format_text("program-%.8s.cl", copy) : format_text("program");
        program->file.text = *copy ? read_copy(copy) : NULL;
        find_segments(program);
    }
    for (const struct segment *s = program->segments; s; s = s->next)
        if (place.line - s->first < s->count)
            return (struct place){s->file, place.line - s->first + 1, place.column};
    place.file = &program->file;
    return place;
}

const char *source_line(struct place place, size_t *length)
{
    const char *text = place.file && place.line ? place.file->text : NULL;
    for (unsigned long line = 1; text && line < place.line; line++)
        if ((text = strchr(text, '\n')))
            text++;
    *length = text ? strcspn(text, "\r\n") : 0;
    return *length ? text : NULL;
}
