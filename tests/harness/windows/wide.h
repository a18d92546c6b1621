/* Between the tests' UTF-8 and Windows' UTF-16. The results last until the test ends. */
#ifndef WEFT_TESTS_HARNESS_WINDOWS_WIDE_H
#define WEFT_TESTS_HARNESS_WINDOWS_WIDE_H

#include <windows.h>

wchar_t *test_widen(const char *text);
char *test_narrow(const wchar_t *wide);

#endif
