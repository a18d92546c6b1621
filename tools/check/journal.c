/* Reads the journal as the program runs, so that findings show even if it hangs. A thread does
 * that, since the program waits for each finding to be printed. */
#include "tools/check/check.h"
#include "tools/common/support.h"
#include "tools/os/bell.h"

#include <stdlib.h>
#include <string.h>

static struct {
    const char *folder;
    FILE *file, *printed;
    _Atomic bool has_stopped;
    bool has_launch, stops_at_error;
} journal;

static void unescape(char *text)
{
    char *out = text;
    for (; *text; text++) {
        if (*text == '\\' && text[1]) {
            text++;
            *out++ = *text == 't' ? '\t' : *text == 'n' ? '\n' : '\\';
        } else {
            *out++ = *text;
        }
    }
    *out = '\0';
}

static void read_record(char *line)
{
    const char *type = strsep(&line, "\t");
    char *fields[FINDING_FIELDS + 2 * WEFT_MOST_STACKS + 1] = {0};
    size_t count = 0;
    for (; line && count + 1 < COUNT_OF(fields); count++)
        unescape(fields[count] = strsep(&line, "\t"));
    if (!strcmp(type, "finding") && count >= FINDING_FIELDS)
        findings_add(fields);
    else if (!strcmp(type, "repeats") && count == 2)
        findings_repeat(fields[0], strtoull(fields[1], NULL, 10));
    else if (!strcmp(type, "line") && count == LINE_FIELDS)
        coverage_add_line(fields);
    else if (!strcmp(type, "launch"))
        journal.has_launch = true;
}

static FILE *open_in_folder(const char *name, const char *mode)
{
    char *path = format_text("%s/%s", journal.folder, name);
    FILE *file = open_file(path, mode);
    if (!file)
        die("cannot open %s: %m", path);
    free(path);
    return file;
}

/* The process that has the finding aborts, so that a debugger or a core file shows where it was. */
static void stop_program(void)
{
    fclose(open_in_folder(WEFT_CHECK_STOP, "w"));
    journal.has_stopped = true;
}

static void read_journal(void)
{
    clearerr(journal.file);
    size_t length;
    for (char *line; (line = read_until(journal.file, '\n', &length)); free(line)) {
        if (line[length - 1] != '\n') {
            fseek(journal.file, -(long)length, SEEK_CUR);
            free(line);
            break;
        }
        line[length - 1] = '\0';
        if (!journal.has_stopped)
            read_record(line);
        if (journal.stops_at_error && !journal.has_stopped && findings_have_error())
            stop_program();
    }
    if (!set_length(journal.printed, ftello(journal.file)))
        die("cannot write in %s: %m", journal.folder);
}

void journal_open(const char *folder, bool stops_at_error)
{
    journal.folder = folder;
    journal.stops_at_error = stops_at_error;
    journal.printed = open_in_folder(WEFT_CHECK_PRINTED, "w");
    fclose(open_in_folder(WEFT_CHECK_JOURNAL, "w"));
    journal.file = open_in_folder(WEFT_CHECK_JOURNAL, "r");
    findings_set_up(open_in_folder(WEFT_CHECK_REPORTS, "a"));
    char *bell = format_text("%s/" WEFT_CHECK_BELL, folder);
    bell_open(bell, read_journal);
    free(bell);
}

bool journal_has_stopped(void)
{
    return journal.has_stopped;
}

bool journal_close(void)
{
    bell_close();
    read_journal();
    return journal.has_launch;
}
