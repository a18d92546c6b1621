#include "tests/harness/support.h"

#include <stdlib.h>

const char *test_variable(const char *name)
{
    return getenv(name);
}

void test_set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

char *test_library_path(void)
{
    return test_build_path("icd/libweft.so");
}

void test_choose_driver(const char *driver)
{
    setenv("OCL_ICD_VENDORS", driver ? driver : test_build_path("vendors/weft.icd"), 1);
    unsetenv("OCL_ICD_FILENAMES");
}

void test_choose_cache_folder(const char *path)
{
    setenv("XDG_CACHE_HOME", path, 1);
}
