/* Weft's text is UTF-8, and Windows takes UTF-16 whatever the application's code page. */
#ifndef WEFT_ABI_WINDOWS_WIDE_H
#define WEFT_ABI_WINDOWS_WIDE_H

#include <stdbool.h>
#include <windows.h>

/* Each fails if the result does not fit. */
static inline bool weft_widen(const char *text, wchar_t wide[PATH_MAX])
{
    return MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, PATH_MAX);
}

static inline bool weft_narrow(const wchar_t *wide, char text[PATH_MAX])
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, PATH_MAX, NULL, NULL);
}

#endif
