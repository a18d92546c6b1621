/* Prints a finding as a compiler would. */
#include "tools/check/check.h"
#include "tools/common/support.h"

#include <stdlib.h>
#include <string.h>

enum {
    QUOTED_BYTES = 100,   /* of a long line, on each side of the column */
    MOST_BARE_FRAMES = 3, /* with no line, such as a library's */
};

void print_text(FILE *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        fputc(((unsigned char)text[i] < ' ' && text[i] != '\t') || text[i] == '\x7f' ? '?'
                                                                                     : text[i],
              out);
}

void print_place(FILE *out, struct place place)
{
    if (!place.file) {
        fputs("weft", out);
        return;
    }
    print_text(out, place.file->name, strlen(place.file->name));
    if (place.line)
        fprintf(out, ":%lu", place.line);
    if (place.line && place.column)
        fprintf(out, ":%lu", place.column);
}

static void print_source(FILE *out, struct place place)
{
    size_t length;
    const char *line = source_line(place, &length);
    if (!line)
        return;
    size_t column = place.column && place.column <= length ? place.column - 1 : 0;
    size_t start = column > QUOTED_BYTES ? column - QUOTED_BYTES : 0;
    size_t end = length - column > QUOTED_BYTES ? column + QUOTED_BYTES : length;
    int margin = fprintf(out, "%5lu", place.line);
    fputs(" | ", out);
    print_text(out, line + start, end - start);
    fputc('\n', out);
    if (!place.column)
        return;
    fprintf(out, "%*s | ", margin, "");
    for (size_t i = start; i < column; i++)
        if ((line[i] & 0xc0) != 0x80) /* one space for a whole UTF-8 character */
            fputc(line[i] == '\t' ? '\t' : ' ', out);
    fputs("^\n", out);
}

static void print_string(FILE *out, const char *text)
{
    print_text(out, text, strlen(text));
}

static void print_stack(FILE *out, const struct stack *stack)
{
    fprintf(out, "  %s\n", stack->caption);
    size_t bare = 0;
    for (const struct frame *frame = stack->frames; frame < stack->frames + stack->count; frame++) {
        if (!frame->place.file && ++bare > MOST_BARE_FRAMES)
            continue;
        fputs("    ", out);
        print_text(out, frame->function, strnlen(frame->function, QUOTED_BYTES));
        fputs(!*frame->function ? "" : frame->place.file ? " at " : " in ", out);
        if (frame->place.file)
            print_place(out, (struct place){frame->place.file, frame->place.line, 0});
        else
            print_string(out, frame->object);
        fputc('\n', out);
    }
}

/* So that the lines round a finding can be read in a program that came from no file. */
static void save_program(FILE *out, const struct source_file *file)
{
    if (!file || file->is_on_disk || !file->text || strchr(file->name, '/'))
        return;
    char *folder = make_user_folder("weft-programs");
    if (!folder)
        return;
    char *path = format_text("%s/%s", folder, file->name);
    make_plain_name(path + strlen(folder) + 1);
    free(folder);
    write_file(path, file->text, strlen(file->text));
    fputs("  the program is saved as ", out);
    print_string(out, path);
    fputc('\n', out);
    free(path);
}

char *finding_text(const struct finding *finding, const char *test)
{
    struct gathering gathering;
    FILE *out = start_gathering(&gathering);
    print_place(out, finding->place);
    fputs(finding->kind->is_error ? ": error: " : ": warning: ", out);
    print_string(out, finding->message);
    fprintf(out, " [%s]\n", finding->kind->name);
    print_source(out, finding->place);
    if (*finding->kernel)
        fprintf(out, "  in kernel '%s'%s%s\n", finding->kernel, *finding->item ? ", " : "",
                finding->item);
    if (*finding->note && finding->note_place.file) {
        print_place(out, finding->note_place);
        fprintf(out, ": note: %s\n", finding->note);
        print_source(out, finding->note_place);
    } else if (*finding->note) {
        fprintf(out, "  %s\n", finding->note);
    }
    for (size_t i = 0; i < WEFT_MOST_STACKS && finding->stacks[i].caption; i++)
        print_stack(out, &finding->stacks[i]);
    if (*test) {
        fputs("  in test ", out);
        print_string(out, test);
        fputc('\n', out);
    }
    save_program(out, finding->place.file);
    if (finding->note_place.file != finding->place.file)
        save_program(out, finding->note_place.file);
    return finish_gathering(&gathering);
}
