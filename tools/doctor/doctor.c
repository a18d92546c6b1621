/* weft doctor: says why OpenCL does not work here. This process never loads a driver itself. */
#include "tools/doctor/doctor.h"

#include "tools/common/command.h"
#include "tools/common/support.h"
#include "tools/os/isolation.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { TIMEOUT };

static struct command_option options[] = {
    [TIMEOUT] = {"timeout", "SECONDS", "WEFT_DOCTOR_TIMEOUT",
                 .help = "how long to wait for a driver; 30 by default"},
    {0},
};

static long patience_seconds = 30;

/* By verdict. Shared with the child processes, of which one runs at a time. */
static unsigned *counts;

static bool is_quiet;

static bool is_heard(void)
{
    return !is_quiet && !isolation_is_retracing();
}

static void print_heading(const char *heading)
{
    if (is_heard())
        puts(heading);
}

static void print_line(const char *label, const char *format, va_list arguments)
{
    if (!is_heard())
        return;
    printf("  %-8s ", label);
    vprintf(format, arguments);
    putchar('\n');
    fflush(stdout);
}

void doctor_say(enum verdict verdict, const char *format, ...)
{
    static const char *const labels[] = {"ok", "warning", "PROBLEM"};
    counts[verdict] += is_heard();
    va_list arguments;
    va_start(arguments, format);
    print_line(labels[verdict], format, arguments);
    va_end(arguments);
}

void doctor_fix(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("    fix:", format, arguments);
    va_end(arguments);
}

const char *doctor_word(const char *text)
{
    static char *words[4];
    static size_t count;
    char **word = &words[count++ % COUNT_OF(words)];
    free(*word);
    return *word = shell_word(text);
}

int doctor_isolate(const char *subject, int (*examine)(const void *data), const void *data)
{
    struct outcome outcome = isolation_call(examine, data, patience_seconds);
    if (outcome.kind == TIMED_OUT)
        doctor_say(PROBLEM, "%s did not answer in %ld s", subject, patience_seconds);
    else if (outcome.kind == CRASHED)
        doctor_say(PROBLEM, "%s crashed: %s", subject, outcome.crash);
    else if (outcome.kind == EXITED)
        doctor_say(PROBLEM, "%s ended the process, with status %d", subject, outcome.number);
    return outcome.kind == RETURNED ? outcome.number : DID_NOT_RETURN;
}

int doctor_isolate_quietly(int (*examine)(const void *data), const void *data)
{
    is_quiet = true;
    int result = doctor_isolate("", examine, data);
    is_quiet = false;
    return result;
}

static void read_timeout(const char *text)
{
    char *end = NULL;
    patience_seconds = strtol(text, &end, 10);
    if (*end || patience_seconds < 1 || patience_seconds > 86400)
        command_refuse(&doctor_command, "--timeout takes seconds from 1 to 86400, not '%s'", text);
}

static int doctor_main(char **operands)
{
    if (operands[0])
        command_refuse(&doctor_command, "it takes no '%s'", operands[0]);
    if (options[TIMEOUT].value)
        read_timeout(options[TIMEOUT].value);
    counts = isolation_set_up((PROBLEM + 1) * sizeof *counts);

    print_heading("Loader and headers");
    doctor_examine_loader();
    doctor_examine_headers();
    print_heading("Drivers");
    bool lists_weft = doctor_examine_vendors();
    doctor_examine_layers();
    print_heading("Weft");
    doctor_examine_weft();
    if (!lists_weft && driver_find()) {
        doctor_say(WARNING, "applications do not see Weft unless 'weft run' starts them");
        doctor_fix_by_registering_weft();
    }
    print_heading("Running a kernel");
    if (!doctor_loader_has(LOADER_WORKS) || !doctor_try_devices() || !lists_weft)
        doctor_try_weft();

    unsigned problems = counts[PROBLEM], warnings = counts[WARNING];
    printf("%u problem%s, %u warning%s\n", problems, problems == 1 ? "" : "s", warnings,
           warnings == 1 ? "" : "s");
    return problems ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct command doctor_command = {
    .name = "doctor",
    .operands = "[OPTION]...",
    .summary = "Say why OpenCL does not work on this machine, for any vendor's driver",
    .details = "It changes nothing. The exit status is 1 if it finds a problem.\n",
    .options = {options},
    .main = doctor_main,
};
