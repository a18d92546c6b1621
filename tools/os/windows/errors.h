/* Windows' error codes. */
#ifndef WEFT_TOOLS_OS_WINDOWS_ERRORS_H
#define WEFT_TOOLS_OS_WINDOWS_ERRORS_H

#include <windows.h>

/* In words, until the next call. */
const char *error_text(DWORD error);
/* Sets errno from GetLastError. */
void keep_error(void);

#endif
