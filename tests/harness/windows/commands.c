/* The programs that tests start. */
#include "tests/harness/support.h"
#include "tests/harness/test.h"
#include "tests/harness/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <string.h>

bool test_has_program(const char *name)
{
    const char *path = test_variable("PATH");
    return path && SearchPathW(test_widen(path), test_widen(name), L".exe", 0, NULL, NULL);
}

char *test_as_program(char *path)
{
    char *program = test_format("%s.exe", path);
    return test_exists(program) ? program : path;
}

/* As the C library reads it: backslashes count double only before a quote. */
static char *quoted(const char *word)
{
    char *text = test_allocate(2 * strlen(word) + sizeof "\"\""), *end = text;
    *end++ = '"';
    for (size_t backslashes = 0;; word++) {
        size_t escapes = *word == '"' ? backslashes + 1 : *word ? 0 : backslashes;
        end = (char *)memset(end, '\\', escapes) + escapes;
        *end++ = *word ? *word : '"';
        if (!*word)
            return text;
        backslashes = *word == '\\' ? backslashes + 1 : 0;
    }
}

static HANDLE open_for_child(const wchar_t *path, DWORD flags)
{
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE file =
        CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING, flags, NULL);
    if (file == INVALID_HANDLE_VALUE)
        FAIL("cannot open %s: error %lu", test_narrow(path), GetLastError());
    return file;
}

static HANDLE temporary_file(void)
{
    wchar_t path[MAX_PATH];
    if (!GetTempFileNameW(test_widen(test_folder()), L"out", 0, path))
        FAIL("cannot make a temporary file: error %lu", GetLastError());
    return open_for_child(path, FILE_FLAG_DELETE_ON_CLOSE);
}

static char *text_of(HANDLE file)
{
    SetFilePointer(file, 0, NULL, FILE_BEGIN);
    return test_read_and_close(_fdopen(_open_osfhandle((intptr_t)file, _O_TEXT), "rt"), NULL);
}

struct test_outcome test_command(const char *const arguments[])
{
    if (!strpbrk(arguments[0], "/\\"))
        test_needs_program(arguments[0]);
    char *line = quoted(arguments[0]);
    for (size_t i = 1; arguments[i]; i++)
        line = test_format("%s %s", line, quoted(arguments[i]));
    STARTUPINFOW streams = {.cb = sizeof streams,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = open_for_child(L"NUL", 0),
                            .hStdOutput = temporary_file(),
                            .hStdError = temporary_file()};
    PROCESS_INFORMATION child;
    if (!CreateProcessW(NULL, test_widen(line), NULL, NULL, TRUE, 0, NULL, NULL, &streams, &child))
        FAIL("cannot run %s: error %lu", arguments[0], GetLastError());

    DWORD status;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(child.hProcess);
    CloseHandle(child.hThread);
    CloseHandle(streams.hStdInput);
    return (struct test_outcome){(int)status, text_of(streams.hStdOutput),
                                 text_of(streams.hStdError)};
}
