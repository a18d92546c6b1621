/* The programs that tests start. */
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

bool test_has_program(const char *name)
{
    const char *path = getenv("PATH");
    char *folders = test_format("%s", path ? path : "");
    for (char *folder; (folder = strsep(&folders, ":"));)
        if (access(test_format("%s/%s", folder, name), X_OK) == 0)
            return true;
    return false;
}

char *test_emulated_program(char *program)
{
    if (!test_is_emulated())
        return program;
    char *script = test_format("%s/%s", test_folder(), basename(program));
    if (access(script, F_OK) == 0)
        return script;
    /* The path is a link's target, so that it needs no quoting. */
    test_write_text(script, "#!/bin/sh\nexec $TEST_EMULATOR \"$(realpath \"$0\").real\" \"$@\"\n");
    if (chmod(script, 0700) != 0 || symlink(program, test_format("%s.real", script)) != 0)
        FAIL("cannot make %s: %m", script);
    return script;
}

char *test_as_program(char *path)
{
    struct stat status;
    bool is_program = !strchr(basename(path), '.') && stat(path, &status) == 0 &&
                      S_ISREG(status.st_mode) && status.st_mode & S_IXUSR;
    return is_program ? test_emulated_program(path) : path;
}

struct test_outcome test_command(const char *const arguments[])
{
    if (!strchr(arguments[0], '/'))
        test_needs_program(arguments[0]);
    FILE *out = tmpfile(), *err = tmpfile();
    if (!out || !err)
        FAIL("cannot make a temporary file: %m");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(err), STDERR_FILENO);
    pid_t child = 0;
    int error = posix_spawnp(&child, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        FAIL("cannot run %s: %s", arguments[0], strerror(error));

    int status = 0;
    if (waitpid(child, &status, 0) != child || fseek(out, 0, SEEK_SET) || fseek(err, 0, SEEK_SET))
        FAIL("lost %s: %m", arguments[0]);
    return (struct test_outcome){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = test_read_and_close(out, NULL),
        .err = test_read_and_close(err, NULL),
    };
}
