#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *test_open_file(const char *path, const char *mode)
{
    return fopen(path, (char[]){mode[0], 'e', 0});
}

bool test_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

void test_make_folder(const char *path)
{
    if (mkdir(path, 0700) != 0)
        FAIL("cannot make %s: %m", path);
}

char *test_make_temporary_folder(void)
{
    const char *parent = getenv("TMPDIR");
    char *path = test_format("%s/weft-test-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(path))
        FAIL("cannot make %s: %m", path);
    return path;
}

void test_enter_folder(const char *path)
{
    if (chdir(path) != 0)
        FAIL("cannot enter %s: %m", path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void test_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
