/* Weft's text is UTF-8, and Windows takes UTF-16 whatever the application's code page. */
#ifndef WEFT_ABI_WINDOWS_WIDE_H
#define WEFT_ABI_WINDOWS_WIDE_H

#include <stdbool.h>
#include <wchar.h>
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

/* With this before it, a path may pass 260 letters in any application. */
#define WEFT_LONG_PATH L"\\\\?\\"
#define WEFT_LONG_PATH_LENGTH 4

/* For the length that a call of Windows has returned. */
static inline bool weft_path_fits(size_t length, size_t room)
{
    if (length >= room)
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
    return length && length < room;
}

/* Makes it absolute, too. */
static inline bool weft_widen_path(const char *text, wchar_t path[PATH_MAX])
{
    wchar_t wide[PATH_MAX];
    DWORD length = weft_widen(text, wide) ? GetFullPathNameW(wide, PATH_MAX, path, NULL) : 0;
    if (!weft_path_fits(length, PATH_MAX - WEFT_LONG_PATH_LENGTH))
        return false;
    if (path[1] == L':') {
        wmemmove(path + WEFT_LONG_PATH_LENGTH, path, length + 1);
        wmemcpy(path, WEFT_LONG_PATH, WEFT_LONG_PATH_LENGTH);
    }
    return true;
}

/* Others may do as they like with a file that is open, as on Linux. */
#define WEFT_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

#endif
