/* weft check: runs a program with checked kernels, and reads the journal that they write. */
#include "tools/check/check.h"

#include "tools/common/support.h"
#include "tools/run/run.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { DISABLE, SUPPRESSIONS, SARIF, COVERAGE, SOURCES };

static struct command_option options[] = {
    [DISABLE] = {"disable", "KIND,...", "WEFT_CHECK_DISABLE", .help = "do not look for these kinds",
                 .is_list = true},
    [SUPPRESSIONS] = {"suppressions", "FILE", "WEFT_CHECK_SUPPRESSIONS",
                      .help = "leave out the findings that FILE lists"},
    [SARIF] = {"sarif", "FILE", "WEFT_CHECK_SARIF", .help = "write the findings as SARIF"},
    [COVERAGE] = {"coverage", "FILE", "WEFT_CHECK_COVERAGE",
                  .help = "write the kernels' line coverage for lcov"},
    [SOURCES] = {"sources", "DIR", "WEFT_CHECK_SOURCES",
                 .help = "where the .cl files are, if not below this folder"},
    {0},
};

const struct kind check_kinds[] = {
#define X(constant, ...) {__VA_ARGS__},
    WEFT_FINDING_KINDS(X)
#undef X
};

static FILE *journal;
static bool has_launch;

const struct kind *kind_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(check_kinds); i++)
        if (!strcmp(check_kinds[i].name, name))
            return &check_kinds[i];
    return NULL;
}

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
    char *fields[FINDING_FIELDS];
    size_t count = 0;
    for (; line && count < COUNT_OF(fields); count++)
        unescape(fields[count] = strsep(&line, "\t"));
    if (!strcmp(type, "finding") && count == FINDING_FIELDS)
        findings_add(fields);
    else if (!strcmp(type, "repeats") && count == 2)
        findings_repeat(fields[0], strtoull(fields[1], NULL, 10));
    else if (!strcmp(type, "line") && count == LINE_FIELDS)
        coverage_add_line(fields);
    else if (!strcmp(type, "launch"))
        has_launch = true;
}

/* As the program runs, so that findings show even if it hangs. */
static void read_journal(void)
{
    char *line = NULL;
    size_t room = 0;
    clearerr(journal);
    for (ssize_t length; (length = getline(&line, &room, journal)) > 0;) {
        if (line[length - 1] != '\n') {
            fseek(journal, -length, SEEK_CUR);
            break;
        }
        line[length - 1] = '\0';
        read_record(line);
    }
    free(line);
}

static void validate_kinds(const char *list)
{
    char *copy = format_text("%s", list), *rest = copy;
    for (const char *name; (name = strsep(&rest, ","));)
        if (!kind_named(name))
            command_refuse(&check_command, "there is no kind of finding '%s'", name);
    free(copy);
}

/* Before the program runs, so that a bad path costs no time. */
static FILE *open_output(const struct command_option *option)
{
    FILE *file = option->value ? fopen(option->value, "we") : NULL;
    if (option->value && !file)
        die("cannot write %s: %m", option->value);
    return file;
}

static void close_output(FILE *file, const struct command_option *option)
{
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        die("cannot write %s: %m", option->value);
}

static void open_journal(const char *folder)
{
    char *path = format_text("%s/" WEFT_CHECK_JOURNAL, folder);
    write_file(path, "", 0);
    if (!(journal = fopen(path, "re")))
        die("cannot read %s: %m", path);
    free(path);
    setenv("WEFT_CHECK_FOLDER", folder, true);
    if (options[DISABLE].value)
        setenv(options[DISABLE].variable, options[DISABLE].value, true);
    /* A check inside this one must not write over its files. The library needs no name. */
    unsetenv(options[SARIF].variable);
    if (options[COVERAGE].value)
        setenv(options[COVERAGE].variable, "/dev/null", true);
}

static int check_main(char **operands)
{
    struct stat status_of_tree;
    const char *tree = options[SOURCES].value ? options[SOURCES].value : ".";
    if (!operands[0])
        command_refuse(&check_command, "there is no program to check");
    if (options[DISABLE].value)
        validate_kinds(options[DISABLE].value);
    if (options[SUPPRESSIONS].value)
        suppressions_load(options[SUPPRESSIONS].value);
    if (options[SOURCES].value && stat(tree, &status_of_tree) != 0)
        die("cannot look for sources in %s: %m", tree);
    FILE *sarif = open_output(&options[SARIF]), *coverage = open_output(&options[COVERAGE]);

    const char *folder = run_prepare();
    sources_set_up(folder, tree);
    open_journal(folder);
    int status = run_program(operands, read_journal);
    read_journal();
    if (!has_launch)
        fputs("weft check: no kernel ran, so none was checked\n", stderr);
    bool has_errors = findings_summarise();
    if (sarif) {
        sarif_write(sarif, operands[0]);
        close_output(sarif, &options[SARIF]);
    }
    if (coverage) {
        coverage_write(coverage, options[COVERAGE].value, folder);
        close_output(coverage, &options[COVERAGE]);
    }
    return run_finish(status ? status : has_errors);
}

#define LIST_KIND(constant, name, is_error, meaning) "  " name ": " meaning ".\n"

const struct command check_command = {
    .name = "check",
    .operands = "[OPTION]... [--] PROGRAM [ARGUMENT]...",
    .summary = "Run a program and report the faults in its kernels",
    .details = "The kinds of finding, of which the last two are warnings:\n" WEFT_FINDING_KINDS(
        LIST_KIND) "\nEach line of a suppression file is KIND KERNEL [FILE[:LINE]], with * and ? "
                   "as in a shell.\nThe exit status is the program's if it fails, and else 1 if "
                   "there was an error.\n",
    .options = {options, run_options},
    .takes_command_line = true,
    .main = check_main,
};
