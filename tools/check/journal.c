/* Reads the journal as the program runs, so that findings show even if it hangs. A thread does
 * that, since the program waits for each finding to be printed. */
#include "tools/check/check.h"
#include "tools/common/support.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    const char *folder;
    FILE *file;
    int bell, printed;
    pthread_t reader;
    _Atomic bool is_closing, has_stopped;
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

static int open_in_folder(const char *name, int flags)
{
    char *path = format_text("%s/%s", journal.folder, name);
    int file = open(path, flags | O_CLOEXEC, 0600);
    if (file < 0)
        die("cannot open %s: %m", path);
    free(path);
    return file;
}

/* The process that has the finding aborts, so that a debugger or a core file shows where it was. */
static void stop_program(void)
{
    close(open_in_folder(WEFT_CHECK_STOP, O_WRONLY | O_CREAT));
    journal.has_stopped = true;
}

static void read_journal(void)
{
    char *line = NULL;
    size_t room = 0;
    clearerr(journal.file);
    for (ssize_t length; (length = getline(&line, &room, journal.file)) > 0;) {
        if (line[length - 1] != '\n') {
            fseek(journal.file, -length, SEEK_CUR);
            break;
        }
        line[length - 1] = '\0';
        if (!journal.has_stopped)
            read_record(line);
        if (journal.stops_at_error && !journal.has_stopped && findings_have_error())
            stop_program();
    }
    free(line);
    if (ftruncate(journal.printed, ftello(journal.file)) != 0)
        die("cannot write in %s: %m", journal.folder);
}

static void *answer_bell(void *unused)
{
    for (char rings[64]; !journal.is_closing && read(journal.bell, rings, sizeof rings) > 0;)
        read_journal();
    return unused;
}

void journal_open(const char *folder, bool stops_at_error)
{
    journal.folder = folder;
    journal.stops_at_error = stops_at_error;
    char *bell = format_text("%s/" WEFT_CHECK_BELL, folder);
    if (mkfifo(bell, 0600) != 0)
        die("cannot make %s: %m; set TMPDIR to another folder", bell);
    free(bell);
    journal.bell = open_in_folder(WEFT_CHECK_BELL, O_RDWR);
    journal.printed = open_in_folder(WEFT_CHECK_PRINTED, O_WRONLY | O_CREAT);
    journal.file = need(fdopen(open_in_folder(WEFT_CHECK_JOURNAL, O_RDONLY | O_CREAT), "r"));
    findings_set_up(
        need(fdopen(open_in_folder(WEFT_CHECK_REPORTS, O_WRONLY | O_CREAT | O_APPEND), "a")));
    /* Signals are for the thread that waits for the program. */
    sigset_t all, former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    if (pthread_create(&journal.reader, NULL, answer_bell, NULL) != 0)
        die("cannot start a thread");
    pthread_sigmask(SIG_SETMASK, &former, NULL);
}

bool journal_has_stopped(void)
{
    return journal.has_stopped;
}

bool journal_close(void)
{
    journal.is_closing = true;
    (void)!write(journal.bell, "", 1);
    pthread_join(journal.reader, NULL);
    read_journal();
    close(journal.bell);
    return journal.has_launch;
}
