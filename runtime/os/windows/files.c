/* Win32 opens nothing relative to a handle, so a folder is asked for its path. */
#include "runtime/os/files.h"

#include "abi/windows/errors.h"
#include "abi/windows/wide.h"
#include "runtime/os/process.h"
#include "runtime/os/windows/security.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool locate(weft_file folder, const char *name, wchar_t path[PATH_MAX])
{
    if (folder == WEFT_BY_PATH)
        return weft_widen_path(name, path);
    wchar_t wide[PATH_MAX];
    DWORD length = GetFinalPathNameByHandleW((HANDLE)folder, path, PATH_MAX, 0);
    if (!length || !weft_widen(name, wide) || !weft_path_fits(length + 1 + wcslen(wide), PATH_MAX))
        return false;
    if (path[length - 1] != L'\\')
        path[length++] = L'\\';
    wmemcpy(path + length, wide, wcslen(wide) + 1);
    return true;
}

/* A file or a folder. */
static HANDLE open_existing(weft_file folder, const char *name, DWORD access)
{
    wchar_t path[PATH_MAX];
    return locate(folder, name, path) ? CreateFileW(path, access, WEFT_SHARE_ALL, NULL,
                                                    OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL)
                                      : INVALID_HANDLE_VALUE;
}

_Static_assert(WEFT_NO_FILE == -1, "as INVALID_HANDLE_VALUE is");

weft_file weft_file_open(weft_file folder, const char *name, unsigned flags)
{
    wchar_t path[PATH_MAX];
    if (!locate(folder, name, path))
        return WEFT_NO_FILE;
    /* A lock needs GENERIC_READ too. */
    DWORD access = GENERIC_READ | (flags & WEFT_OPEN_APPEND ? FILE_APPEND_DATA : 0);
    DWORD creation = flags & WEFT_OPEN_NEW      ? CREATE_NEW
                     : flags & WEFT_OPEN_CREATE ? OPEN_ALWAYS
                                                : OPEN_EXISTING;
    /* A link that is opened as itself is not a regular file. */
    return (weft_file)CreateFileW(
        path, access, WEFT_SHARE_ALL, flags & WEFT_OPEN_SHARED ? NULL : weft_private_attributes(),
        creation, flags & WEFT_OPEN_NO_LINKS ? FILE_FLAG_OPEN_REPARSE_POINT : 0, NULL);
}

static void make_folders(const char *wanted)
{
    wchar_t path[PATH_MAX];
    if (!locate(WEFT_BY_PATH, wanted, path))
        return;
    for (wchar_t *end = path + WEFT_LONG_PATH_LENGTH; (end = wcschr(end + 1, L'\\'));) {
        *end = L'\0';
        CreateDirectoryW(path, weft_private_attributes());
        *end = L'\\';
    }
    CreateDirectoryW(path, weft_private_attributes());
}

static bool is_folder(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION found;
    return GetFileInformationByHandle(file, &found) &&
           found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
}

weft_file weft_folder_open(const char *path, bool create)
{
    HANDLE folder = open_existing(WEFT_BY_PATH, path, GENERIC_READ);
    if (folder == INVALID_HANDLE_VALUE && create && weft_last_error() == ENOENT) {
        make_folders(path);
        folder = open_existing(WEFT_BY_PATH, path, GENERIC_READ);
    }
    if (folder == INVALID_HANDLE_VALUE || is_folder(folder))
        return (weft_file)folder;
    CloseHandle(folder);
    return WEFT_NO_FILE;
}

bool weft_file_close(weft_file file)
{
    return CloseHandle((HANDLE)file);
}

static uint64_t join(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

bool weft_file_status(weft_file file, struct weft_file_status *status)
{
    const uint64_t ticks_from_1601_to_1970 = UINT64_C(116444736000000000), ns_per_tick = 100;
    *status = (struct weft_file_status){0};
    DWORD type = GetFileType((HANDLE)file);
    BY_HANDLE_FILE_INFORMATION found;
    if (type != FILE_TYPE_DISK)
        return type != FILE_TYPE_UNKNOWN;
    if (!GetFileInformationByHandle((HANDLE)file, &found))
        return false;
    /* Files that OneDrive or compression looks after are reparse points too, but not links. */
    FILE_ATTRIBUTE_TAG_INFO tag;
    bool is_link =
        found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
        GetFileInformationByHandleEx((HANDLE)file, FileAttributeTagInfo, &tag, sizeof tag) &&
        IsReparseTagNameSurrogate(tag.ReparseTag);
    FILETIME written = found.ftLastWriteTime;
    status->size = join(found.nFileSizeHigh, found.nFileSizeLow);
    status->modified_ns =
        (join(written.dwHighDateTime, written.dwLowDateTime) - ticks_from_1601_to_1970) *
        ns_per_tick;
    status->is_folder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    status->is_regular = !status->is_folder && !is_link;
    status->is_private = weft_is_private((HANDLE)file);
    return true;
}

bool weft_name_status(weft_file folder, const char *name, struct weft_file_status *status)
{
    HANDLE file = open_existing(folder, name, READ_CONTROL | FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool is_known = weft_file_status((weft_file)file, status);
    CloseHandle(file);
    return is_known;
}

ptrdiff_t weft_file_read(weft_file file, void *bytes, size_t size)
{
    DWORD got;
    return ReadFile((HANDLE)file, bytes, size < MAXDWORD ? (DWORD)size : MAXDWORD, &got, NULL)
               ? (ptrdiff_t)got
               : -1;
}

bool weft_file_write(weft_file file, const void *bytes, size_t size)
{
    DWORD written;
    return size <= MAXDWORD && WriteFile((HANDLE)file, bytes, (DWORD)size, &written, NULL) &&
           written == size;
}

void weft_file_touch(weft_file file)
{
    wchar_t path[PATH_MAX];
    if (!weft_path_fits(GetFinalPathNameByHandleW((HANDLE)file, path, PATH_MAX, 0), PATH_MAX))
        return;
    HANDLE writable =
        CreateFileW(path, FILE_WRITE_ATTRIBUTES, WEFT_SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (writable == INVALID_HANDLE_VALUE)
        return;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    SetFileTime(writable, NULL, NULL, &now);
    CloseHandle(writable);
}

/* A lock keeps others from the bytes that it covers, so it covers one that no file has. */
static OVERLAPPED far_byte(void)
{
    return (OVERLAPPED){.OffsetHigh = 1 << 30};
}

void weft_file_lock(weft_file file)
{
    OVERLAPPED place = far_byte();
    LockFileEx((HANDLE)file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &place);
}

void weft_file_unlock(weft_file file)
{
    OVERLAPPED place = far_byte();
    UnlockFileEx((HANDLE)file, 0, 1, 0, &place);
}

bool weft_file_rename(weft_file folder, const char *from, const char *to)
{
    wchar_t old_path[PATH_MAX], new_path[PATH_MAX];
    return locate(folder, from, old_path) && locate(folder, to, new_path) &&
           MoveFileExW(old_path, new_path, MOVEFILE_REPLACE_EXISTING);
}

bool weft_file_remove(weft_file folder, const char *name)
{
    wchar_t path[PATH_MAX];
    return locate(folder, name, path) && DeleteFileW(path);
}

void weft_folder_list(weft_file folder, void (*visit)(void *state, const char *name), void *state)
{
    wchar_t pattern[PATH_MAX];
    char name[PATH_MAX];
    WIN32_FIND_DATAW found;
    HANDLE search =
        locate(folder, "*", pattern) ? FindFirstFileW(pattern, &found) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        if (weft_narrow(found.cFileName, name))
            visit(state, name);
    } while (FindNextFileW(search, &found));
    FindClose(search);
}

uint64_t weft_largest_file(void)
{
    return UINT64_MAX;
}

/* As people write it: C:\folder or \\server\share. */
static const wchar_t *without_prefix(wchar_t *path)
{
    path += WEFT_LONG_PATH_LENGTH;
    if (wcsncmp(path, L"UNC\\", 4) != 0)
        return path;
    path[2] = L'\\';
    return path + 2;
}

bool weft_real_path(const char *path, char real[PATH_MAX])
{
    wchar_t wide[PATH_MAX];
    HANDLE file = open_existing(WEFT_BY_PATH, path, FILE_READ_ATTRIBUTES);
    bool is_found = file != INVALID_HANDLE_VALUE &&
                    weft_path_fits(GetFinalPathNameByHandleW(file, wide, PATH_MAX, 0), PATH_MAX) &&
                    weft_narrow(without_prefix(wide), real);
    if (!is_found)
        errno = weft_last_error();
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    return is_found;
}

char *weft_working_folder(void)
{
    wchar_t wide[PATH_MAX];
    char path[PATH_MAX];
    return weft_path_fits(GetCurrentDirectoryW(PATH_MAX, wide), PATH_MAX) && weft_narrow(wide, path)
               ? strdup(path)
               : NULL;
}

bool weft_user_cache_folder(const char *name, char path[PATH_MAX])
{
    const char *data = weft_environment("LOCALAPPDATA");
    return data && *data && snprintf(path, PATH_MAX, "%s\\%s", data, name) < PATH_MAX;
}

void *weft_file_map_shared(const char *path, size_t bytes)
{
    HANDLE file = open_existing(WEFT_BY_PATH, path, GENERIC_READ | GENERIC_WRITE);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    /* With no size of its own it has the file's, and a longer view is refused. */
    HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READWRITE, 0, 0, NULL);
    CloseHandle(file);
    if (!mapping)
        return NULL;
    void *start = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, bytes);
    CloseHandle(mapping);
    return start;
}
