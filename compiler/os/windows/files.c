#include "compiler/os/files.h"

#include "abi/windows/errors.h"
#include "abi/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

const bool weft_backslash_parts_folders = true;

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

static bool has_drive(const char *path)
{
    return path[0] && path[1] == ':';
}

char *weft_path_from(const char *folder, const char *path)
{
    char *whole;
    int length;
    if (has_drive(path) || (is_separator(path[0]) && is_separator(path[1])))
        length = asprintf(&whole, "%s", path);
    else if (is_separator(path[0])) /* from the root of the folder's drive */
        length = asprintf(&whole, "%.*s%s", has_drive(folder) ? 2 : 0, folder, path);
    else if (*folder)
        length = asprintf(&whole, "%s/%s", folder, path);
    else
        return NULL;
    if (length < 0)
        abort();
    return whole;
}

static int describe(HANDLE handle, struct weft_opened_file *file)
{
    BY_HANDLE_FILE_INFORMATION found;
    if (GetFileType(handle) != FILE_TYPE_DISK)
        return ENOTSUP;
    if (!GetFileInformationByHandle(handle, &found))
        return weft_last_error();
    if (found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return ENOENT;
    *file = (struct weft_opened_file){
        _open_osfhandle((intptr_t)handle, _O_RDONLY | _O_BINARY),
        (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
        {found.dwVolumeSerialNumber, (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow}};
    return file->descriptor < 0 ? errno : 0;
}

int weft_open_regular_file(const char *path, struct weft_opened_file *file)
{
    wchar_t wide[PATH_MAX];
    HANDLE handle = weft_widen_path(path, wide)
                        ? CreateFileW(wide, GENERIC_READ, WEFT_SHARE_ALL, NULL, OPEN_EXISTING,
                                      FILE_FLAG_BACKUP_SEMANTICS, NULL)
                        : INVALID_HANDLE_VALUE;
    if (handle == INVALID_HANDLE_VALUE)
        return weft_last_error();
    int error = describe(handle, file);
    if (error)
        CloseHandle(handle);
    return error;
}
