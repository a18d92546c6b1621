#include "tools/os/windows/errors.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

const char *error_text(DWORD error)
{
    static char text[512];
    char words[400];
    DWORD length = FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, error, 0, words, sizeof words, NULL);
    while (length && strchr(" .\r\n", words[length - 1]))
        length--;
    snprintf(text, sizeof text, "%.*s (error %lu)", (int)length, words, error);
    return text;
}

void keep_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_BAD_NETPATH: errno = ENOENT; break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION: errno = EACCES; break;
    case ERROR_INVALID_NAME: errno = EINVAL; break;
    case ERROR_BAD_EXE_FORMAT: errno = ENOEXEC; break;
    case ERROR_DISK_FULL: errno = ENOSPC; break;
    default: errno = EIO;
    }
}
