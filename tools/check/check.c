/* weft check: runs a program with checked kernels, and reads the journal that they write. */
#include "tools/check/check.h"

#include "tools/common/support.h"
#include "tools/os/child.h"
#include "tools/run/run.h"

#include <stdlib.h>
#include <string.h>

enum { DISABLE, SUPPRESSIONS, STOP, SARIF, COVERAGE, SOURCES };

static struct command_option options[] = {
    [DISABLE] = {"disable", "KIND,...", "WEFT_CHECK_DISABLE", .help = "do not look for these kinds",
                 .is_list = true},
    [SUPPRESSIONS] = {"suppressions", "FILE", "WEFT_CHECK_SUPPRESSIONS",
                      .help = "leave out the findings that FILE lists"},
    [STOP] = {"stop-at-error", NULL, "WEFT_CHECK_STOP_AT_ERROR",
              .help = "abort the program at the first error"},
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

const struct kind *kind_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(check_kinds); i++)
        if (!strcmp(check_kinds[i].name, name))
            return &check_kinds[i];
    return NULL;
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
    FILE *file = option->value ? open_file(option->value, "w") : NULL;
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

static void set_variables(const char *folder)
{
    set_variable("WEFT_CHECK_FOLDER", folder);
    if (options[DISABLE].value)
        set_variable(options[DISABLE].variable, options[DISABLE].value);
    /* A check inside this one must not write over its files. The library needs no name. */
    set_variable(options[SARIF].variable, NULL);
    if (options[COVERAGE].value)
        set_variable(options[COVERAGE].variable, null_device);
}

/* The process that had the finding may not be the one that was started. */
static void pass_stop_on(void)
{
    enum { TURNS_OF_GRACE = 10 };
    static unsigned turns;
    if (journal_has_stopped() && ++turns == TURNS_OF_GRACE)
        child_stop();
}

static void validate_tree(const char *tree)
{
    char *path = real_path(tree);
    if (!path)
        die("cannot look for sources in %s: %m", tree);
    free(path);
}

static int check_main(char **operands)
{
    const char *tree = options[SOURCES].value ? options[SOURCES].value : ".";
    if (!operands[0])
        command_refuse(&check_command, "there is no program to check");
    if (options[DISABLE].value)
        validate_kinds(options[DISABLE].value);
    if (options[SUPPRESSIONS].value)
        suppressions_load(options[SUPPRESSIONS].value);
    if (options[SOURCES].value)
        validate_tree(tree);
    FILE *sarif = open_output(&options[SARIF]), *coverage = open_output(&options[COVERAGE]);

    const char *folder = run_prepare();
    sources_set_up(folder, tree);
    set_variables(folder);
    journal_open(folder, options[STOP].value);
    int status = run_program(operands, pass_stop_on);
    bool has_launch = journal_close();
    if (journal_has_stopped()) {
        fputs("weft check: stopped at the first error\n", stderr);
        status = EXIT_FAILURE;
    }
    if (crash_name(status))
        findings_add_crash(crash_name(status));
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
    .summary = "Run a program and report the faults in its use of OpenCL",
    .details = "The kinds of finding, of which the last six are warnings:\n" WEFT_FINDING_KINDS(
        LIST_KIND) "\nEach line of a suppression file is KIND KERNEL [FILE[:LINE]], with * and ? "
                   "as in a shell.\nThe exit status is the program's if it fails, and else 1 if "
                   "there was an error.\n",
    .options = {options, run_options},
    .takes_command_line = true,
    .main = check_main,
};
