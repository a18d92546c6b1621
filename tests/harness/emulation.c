#include "tests/harness/emulation.h"

#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *own_folder;

void test_set_folder(const char *folder)
{
    own_folder = folder;
}

bool test_is_emulated(void)
{
    const char *emulator = getenv("TEST_EMULATOR");
    return emulator && *emulator;
}

bool test_is_foreign(void)
{
    return TEST_IS_CROSS_BUILT && test_is_emulated();
}

static void skip(const char *reason)
{
    test_write_text(test_format("%s/" TEST_REASON_FILE, own_folder), reason);
    _exit(0);
}

void test_beyond_emulator(const char *reason)
{
    if (test_is_emulated())
        skip(reason);
}

bool test_has_program(const char *name)
{
    const char *path = getenv("PATH");
    char *folders = test_format("%s", path ? path : "");
    for (char *folder; (folder = strsep(&folders, ":"));)
        if (access(test_format("%s/%s", folder, name), X_OK) == 0)
            return true;
    return false;
}

void test_lacks(const char *name)
{
    if (getenv("TEST_NEEDS_ALL"))
        FAIL("%s is not installed", name);
    skip(test_format("%s is not installed", name));
}

void test_needs_program(const char *name)
{
    if (!test_has_program(name))
        test_lacks(name);
}

char *test_emulated_program(char *program)
{
    if (!test_is_emulated())
        return program;
    char *script = test_format("%s/%s", own_folder, basename(program));
    if (access(script, F_OK) == 0)
        return script;
    /* The path is a link's target, so that it needs no quoting. */
    test_write_text(script, "#!/bin/sh\nexec $TEST_EMULATOR \"$(realpath \"$0\").real\" \"$@\"\n");
    if (chmod(script, 0700) != 0 || symlink(program, test_format("%s.real", script)) != 0)
        FAIL("cannot make %s: %m", script);
    return script;
}

char *test_compiler_path(void)
{
    const char *native = getenv("TEST_COMPILER");
    return test_format("%s", native ? native : TEST_BUILD_ROOT "/compiler/weft-compiler");
}
