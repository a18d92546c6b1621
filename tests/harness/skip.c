#include "tests/harness/skip.h"

#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <stdlib.h>
#include <unistd.h>

const char *test_folder(void)
{
    return test_variable(TEST_FOLDER_VARIABLE);
}

void test_skip(const char *reason)
{
    test_write_text(test_format("%s/" TEST_REASON_FILE, test_folder()), reason);
    _exit(0);
}

void test_lacks(const char *name)
{
    if (getenv("TEST_NEEDS_ALL"))
        FAIL("%s is not installed", name);
    test_skip(test_format("%s is not installed", name));
}

void test_needs_program(const char *name)
{
    if (!test_has_program(name))
        test_lacks(name);
}
