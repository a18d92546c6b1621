#include "tools/os/child.h"

#include "tools/base/messages.h"
#include "tools/os/text.h"
#include "tools/os/windows/errors.h"
#include "tools/os/windows/process.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 };

static HANDLE running;

static bool limit(HANDLE job, DWORD flags)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags = flags | JOB_OBJECT_LIMIT_BREAKAWAY_OK,
    };
    return SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

/* While it has that limit, its processes end when this one does, in whatever way. */
static HANDLE own_job(void)
{
    static HANDLE job;
    if (!job &&
        (!(job = CreateJobObjectA(NULL, NULL)) || !limit(job, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)))
        die("cannot make a job object: %s", error_text(GetLastError()));
    return job;
}

HANDLE start_process(const char *program, char *command_line)
{
    HANDLE job = own_job();
    STARTUPINFOA start = {
        .cb = sizeof start,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
        .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
        .hStdError = GetStdHandle(STD_ERROR_HANDLE),
    };
    PROCESS_INFORMATION child;
    fflush(stdout);
    if (!CreateProcessA(program, command_line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL,
                        &start, &child))
        return NULL;
    if (!AssignProcessToJobObject(job, child.hProcess))
        complain("a child process may outlive this one: %s", error_text(GetLastError()));
    ResumeThread(child.hThread);
    CloseHandle(child.hThread);
    return child.hProcess;
}

static char *join_words(char **words)
{
    char *line = shell_word(*words);
    while (*++words) {
        char *word = shell_word(*words), *start = line;
        line = format_text("%s %s", start, word);
        free(start);
        free(word);
    }
    return line;
}

/* Windows gives a batch file's command line to cmd.exe, where no quoting keeps these as text. */
static void refuse_commands_in_arguments(char **arguments)
{
    char path[PATH_MAX] = "";
    GetFullPathNameA(arguments[0], sizeof path, path, NULL);
    const char *ending = strrchr(path, '.');
    if (!ending || (_stricmp(ending, ".bat") != 0 && _stricmp(ending, ".cmd") != 0))
        return;
    for (char **word = arguments; *word; word++)
        if (strpbrk(*word, "\"%\r\n"))
            die("a batch file cannot be given '%s': cmd.exe would act on a \", a %% or a line end",
                *word);
}

/* The child has the same console, so it hears of Ctrl-C too. */
static BOOL WINAPI leave_to_child(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

struct ending child_run(char **arguments, void (*meanwhile)(void))
{
    refuse_commands_in_arguments(arguments);
    char *line = join_words(arguments);
    SetConsoleCtrlHandler(leave_to_child, TRUE);
    running = start_process(NULL, line);
    DWORD error = GetLastError(), status;
    free(line);
    if (running) {
        while (WaitForSingleObject(running, meanwhile ? 100 : INFINITE) == WAIT_TIMEOUT &&
               meanwhile)
            meanwhile();
        GetExitCodeProcess(running, &status);
        CloseHandle(running);
        /* What the program has left running may still have work to save. */
        limit(own_job(), 0);
    } else {
        complain("cannot run %s: %s", arguments[0], error_text(error));
        bool is_absent = error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND;
        status = is_absent ? NOT_FOUND : CANNOT_EXECUTE;
    }
    SetConsoleCtrlHandler(leave_to_child, FALSE);
    if (crash_name((int)status))
        complain("%s ended by an exception: %s", arguments[0], crash_name((int)status));
    bool was_interrupted = status == STATUS_CONTROL_C_EXIT;
    return (struct ending){(int)status, was_interrupted, status && !was_interrupted};
}

void child_stop(void)
{
    TerminateJobObject(own_job(), EXIT_FAILURE);
    TerminateProcess(running, EXIT_FAILURE); /* which may not have joined the job */
}

const char *crash_name(int status)
{
    static const struct {
        DWORD code;
        const char *name;
    } crashes[] = {
        {0x80000003, "breakpoint"},
        {0xC0000005, "access violation"},
        {0xC000001D, "illegal instruction"},
        {0xC000007B, "a DLL is for another kind of CPU"},
        {0xC0000094, "integer division by zero"},
        {0xC00000FD, "stack overflow"},
        {0xC0000135, "a DLL is missing"},
        {0xC0000139, "a DLL lacks a function"},
        {0xC0000374, "heap corruption"},
        {0xC0000409, "abort or a failed check"},
        {0xE06D7363, "uncaught C++ exception"},
    };
    /* Programs return other negative numbers, such as -1 and OpenCL's errors, of their own accord.
     */
    DWORD code = (DWORD)status;
    const char *name =
        code >> 16 == 0xC000 && code != STATUS_CONTROL_C_EXIT ? "system error" : NULL;
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        if (code == crashes[i].code)
            name = crashes[i].name;
    static char text[64];
    if (name)
        snprintf(text, sizeof text, "%s, 0x%08lX", name, code);
    return name ? text : NULL;
}

void end_by_interrupt(void)
{
    exit((int)STATUS_CONTROL_C_EXIT);
}

bool is_alive(unsigned process)
{
    HANDLE handle = OpenProcess(SYNCHRONIZE, FALSE, process);
    if (!handle)
        return false;
    bool is_running = WaitForSingleObject(handle, 0) == WAIT_TIMEOUT;
    CloseHandle(handle);
    return is_running;
}

bool helper_start(struct helper *helper, char **arguments)
{
    HANDLE ours, theirs;
    if (!CreatePipe(&ours, &theirs, NULL, 0))
        return false;
    SetHandleInformation(theirs, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOA start = {
        .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = theirs};
    PROCESS_INFORMATION child;
    char *line = join_words(arguments);
    bool has_started = CreateProcessA(arguments[0], line, NULL, NULL, TRUE, DETACHED_PROCESS, NULL,
                                      NULL, &start, &child);
    free(line);
    CloseHandle(theirs);
    if (!has_started) {
        CloseHandle(ours);
        return false;
    }
    CloseHandle(child.hThread);
    int descriptor = _open_osfhandle((intptr_t)ours, O_RDONLY | O_BINARY | O_NOINHERIT);
    *helper = (struct helper){need(_fdopen(descriptor, "rb")), (intptr_t)child.hProcess};
    return true;
}

void helper_finish(const struct helper *helper)
{
    fclose(helper->output);
    WaitForSingleObject((HANDLE)helper->process, INFINITE);
    CloseHandle((HANDLE)helper->process);
}
