#include "tests/harness/support.h"
#include "tests/harness/windows/wide.h"

#include <stdlib.h>

const char *test_variable(const char *name)
{
    DWORD length = GetEnvironmentVariableW(test_widen(name), NULL, 0);
    if (!length)
        return NULL;
    wchar_t *value = test_allocate(length * sizeof *value);
    GetEnvironmentVariableW(test_widen(name), value, length);
    return test_narrow(value);
}

/* The C library keeps a copy of its own, which cannot hold an empty value. */
void test_set_variable(const char *name, const char *value)
{
    _wputenv(test_widen(test_format("%s=%s", name, value ? value : "")));
    SetEnvironmentVariableW(test_widen(name), value ? test_widen(value) : NULL);
}

char *test_library_path(void)
{
    return test_build_path("icd/weft.dll");
}

void test_choose_driver(const char *driver)
{
    test_set_variable("OCL_ICD_FILENAMES", driver ? driver : test_library_path());
}

void test_choose_cache_folder(const char *path)
{
    test_set_variable("LOCALAPPDATA", path);
}
