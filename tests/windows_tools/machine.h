/* What the tests of weft.exe share. */
#ifndef WEFT_TESTS_WINDOWS_TOOLS_MACHINE_H
#define WEFT_TESTS_WINDOWS_TOOLS_MACHINE_H

#include "tests/tools/common.h"

#include <windows.h>

#define SUBJECT test_build_path("tests/windows_tools/subject")
#define AWKWARD "a b é 語"

/* An empty key of vendors, which this test has to itself. What it held comes back at the end. */
HKEY borrow_vendors(void);
/* That, with the built Weft in it: under Wine the Khronos loader takes no other. */
void register_built_weft(void);

/* Copies the command and the library to a new folder, as in the zip file. Returns the command. */
char *unpack_into(const char *folder);

#endif
