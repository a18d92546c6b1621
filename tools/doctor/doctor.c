/* weft doctor: says why OpenCL does not work here. This process never loads a driver itself. */
#include "tools/doctor/doctor.h"

#include "tools/common/command.h"
#include "tools/common/support.h"

#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMEOUT };

static struct command_option options[] = {
    [TIMEOUT] = {"timeout", "SECONDS", "WEFT_DOCTOR_TIMEOUT",
                 .help = "how long to wait for a driver; 30 by default"},
    {0},
};

static long patience_seconds = 30;

/* Shared with the child processes, of which one runs at a time. */
static struct {
    unsigned counts[PROBLEM + 1];
    int result;
} *shared;

static bool is_quiet;

static void print_line(const char *label, const char *format, va_list arguments)
{
    if (is_quiet)
        return;
    printf("  %-8s ", label);
    vprintf(format, arguments);
    putchar('\n');
    fflush(stdout);
}

void doctor_say(enum verdict verdict, const char *format, ...)
{
    static const char *const labels[] = {"ok", "warning", "PROBLEM"};
    shared->counts[verdict] += !is_quiet;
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

void doctor_fix_by_installing(enum package package)
{
    static const struct {
        const char *program, *command, *packages[2];
    } managers[] = {
        {"/usr/bin/apt-get", "apt-get install", {"ocl-icd-libopencl1", "ocl-icd-opencl-dev"}},
        {"/usr/bin/dnf", "dnf install", {"ocl-icd", "ocl-icd-devel"}},
        {"/usr/bin/pacman", "pacman -S", {"ocl-icd", "ocl-icd opencl-headers"}},
    };
    for (size_t i = 0; i < COUNT_OF(managers); i++) {
        if (access(managers[i].program, X_OK) == 0) {
            doctor_fix("%s%s %s", geteuid() ? "sudo " : "", managers[i].command,
                       managers[i].packages[package]);
            return;
        }
    }
    doctor_fix("install what Debian calls %s", managers[0].packages[package]);
}

const char *doctor_sudo(const char *path)
{
    char *copy = need(strdup(path));
    bool is_needed = geteuid() && access(dirname(copy), W_OK) != 0;
    free(copy);
    return is_needed ? "sudo " : "";
}

const char *doctor_word(const char *text)
{
    static char *words[4];
    static size_t count;
    char **word = &words[count++ % COUNT_OF(words)];
    free(*word);
    return *word = shell_word(text);
}

/* False if the child had to be killed. SIGCHLD is blocked. */
static bool await_child(pid_t child, const sigset_t *child_signal, int *status)
{
    while (waitpid(child, status, WNOHANG) == 0) {
        const struct timespec patience = {.tv_sec = patience_seconds};
        if (sigtimedwait(child_signal, NULL, &patience) < 0 && errno == EAGAIN) {
            /* One that is stuck inside the kernel may never be there to wait for. */
            kill(child, SIGKILL);
            return false;
        }
    }
    return true;
}

int doctor_isolate(const char *subject, int (*examine)(const void *data), const void *data)
{
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_signal, NULL);
    shared->result = DID_NOT_RETURN;
    fflush(stdout);
    pid_t child = fork();
    if (child < 0)
        die("cannot start a process: %m");
    if (child == 0) {
        sigprocmask(SIG_UNBLOCK, &child_signal, NULL);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        shared->result = examine(data);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (!await_child(child, &child_signal, &status))
        doctor_say(PROBLEM, "%s did not answer in %ld s", subject, patience_seconds);
    else if (WIFSIGNALED(status))
        doctor_say(PROBLEM, "%s crashed: %s", subject, strsignal(WTERMSIG(status)));
    else if (shared->result == DID_NOT_RETURN)
        doctor_say(PROBLEM, "%s ended the process, with status %d", subject, WEXITSTATUS(status));
    return shared->result;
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
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        die("out of memory");
    signal(SIGCHLD, SIG_DFL);

    puts("Loader and headers");
    doctor_examine_loader();
    doctor_examine_headers();
    puts("Drivers");
    bool lists_weft = doctor_examine_vendors();
    doctor_examine_layers();
    puts("Weft");
    doctor_examine_weft();
    if (!lists_weft && driver_find()) {
        doctor_say(WARNING, "applications do not see Weft unless 'weft run' starts them");
        doctor_fix_by_registering_weft();
    }
    puts("Running a kernel");
    if (!doctor_loader_has(LOADER_WORKS) || !doctor_try_devices() || !lists_weft)
        doctor_try_weft();

    unsigned problems = shared->counts[PROBLEM], warnings = shared->counts[WARNING];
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
