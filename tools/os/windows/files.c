/* The manifest makes this program's code page UTF-8, so the functions that end in A take that. */
#include "tools/os/files.h"

#include "tools/base/messages.h"
#include "tools/os/windows/errors.h"

#include <ctype.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

const char null_device[] = "NUL", cache_variables[] = "LOCALAPPDATA";

/* Null on failure. Others may use it meanwhile, and even remove it. */
static HANDLE open_handle(const char *path, DWORD access, DWORD creation, DWORD flags)
{
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE file = CreateFileA(path, access, sharing, NULL, creation, flags, NULL);
    if (file != INVALID_HANDLE_VALUE)
        return file;
    keep_error();
    return NULL;
}

static HANDLE open_file_or_folder(const char *path, DWORD access)
{
    return open_handle(path, access, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

/* fopen would append by a seek and a write, between which another process may write. */
FILE *open_file(const char *path, const char *mode)
{
    HANDLE file = *mode == 'r' ? open_handle(path, GENERIC_READ, OPEN_EXISTING, 0)
                  : *mode == 'w'
                      ? open_handle(path, GENERIC_WRITE, CREATE_ALWAYS, 0)
                      : open_handle(path, GENERIC_READ | FILE_APPEND_DATA, OPEN_ALWAYS, 0);
    if (!file)
        return NULL;
    int descriptor = _open_osfhandle((intptr_t)file, O_BINARY | O_NOINHERIT);
    return need(_fdopen(descriptor, (char[]){*mode, 'b', '\0'}));
}

static HANDLE handle_of(FILE *file)
{
    return (HANDLE)_get_osfhandle(_fileno(file));
}

bool set_length(FILE *file, uint64_t length)
{
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)length};
    if (SetFileInformationByHandle(handle_of(file), FileEndOfFileInfo, &end, sizeof end))
        return true;
    keep_error();
    return false;
}

/* A lock keeps writers from its bytes, so it is on one that no file reaches: the library's. */
#define LOCKED_BYTE (&(OVERLAPPED){.OffsetHigh = 1 << 30})

void lock_file(FILE *file)
{
    LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, LOCKED_BYTE);
}

void unlock_file(FILE *file)
{
    UnlockFileEx(handle_of(file), 0, 1, 0, LOCKED_BYTE);
}

char *real_path(const char *path)
{
    static const char network[] = "\\\\?\\UNC\\", local[] = "\\\\?\\";
    HANDLE file = open_file_or_folder(path, 0);
    if (!file)
        return NULL;
    char real[PATH_MAX];
    DWORD length = GetFinalPathNameByHandleA(file, real, sizeof real, 0);
    keep_error();
    CloseHandle(file);
    if (!length || length >= sizeof real)
        return NULL;
    return use_slashes(!strncmp(real, network, strlen(network))
                           ? format_text("//%s", real + strlen(network))
                           : format_text("%s", real + strlen(local)));
}

bool is_absolute(const char *path)
{
    return *path == '/' || *path == '\\' || (isalpha((unsigned char)*path) && path[1] == ':');
}

const char *file_name(const char *path)
{
    for (const char *separator; (separator = strpbrk(path, "/\\"));)
        path = separator + 1;
    return path;
}

static char *replace(char *text, const char *unwanted, char wanted)
{
    for (char *at = text; (at = strpbrk(at, unwanted)); at++)
        *at = wanted;
    return text;
}

char *use_slashes(char *path)
{
    return replace(path, "\\", '/');
}

char *use_native_separators(char *path)
{
    return replace(path, "/", '\\');
}

char *make_plain_name(char *text)
{
    return replace(text, "/\\:*?\"<>|\t\r\n", '_');
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *facts)
{
    HANDLE file = open_file_or_folder(path, 0);
    if (!file)
        return false;
    bool is_known = GetFileInformationByHandle(file, facts);
    CloseHandle(file);
    return is_known;
}

bool is_same_file(const char *a, const char *b)
{
    BY_HANDLE_FILE_INFORMATION first, second;
    return identify(a, &first) && identify(b, &second) &&
           first.dwVolumeSerialNumber == second.dwVolumeSerialNumber &&
           first.nFileIndexHigh == second.nFileIndexHigh &&
           first.nFileIndexLow == second.nFileIndexLow;
}

bool can_execute(const char *path)
{
    if (GetBinaryTypeA(path, &(DWORD){0}))
        return true;
    keep_error();
    return false;
}

bool can_write_in(const char *folder)
{
    HANDLE handle = open_file_or_folder(folder, FILE_ADD_FILE);
    return handle && CloseHandle(handle) && GetFileAttributesA(folder) & FILE_ATTRIBUTE_DIRECTORY;
}

void make_folder(const char *path)
{
    CreateDirectoryA(path, NULL);
}

/* Each user has one, whose rights what is made in it inherits. It ends with a separator. */
static const char *temporary_parent(void)
{
    static char parent[PATH_MAX];
    GetTempPathA(sizeof parent, parent);
    return parent;
}

char *make_temporary_folder(const char *prefix)
{
    for (unsigned number = 0;; number++) {
        char *name =
            format_text("%s%s-%lu-%u", temporary_parent(), prefix, GetCurrentProcessId(), number);
        char *folder = CreateDirectoryA(name, NULL) ? real_path(name) : NULL;
        DWORD error = GetLastError();
        free(name);
        if (folder)
            return folder;
        if (error != ERROR_ALREADY_EXISTS)
            die("cannot make a folder in %s: %s; set TMP to one that can be written",
                temporary_parent(), error_text(error));
    }
}

char *make_user_folder(const char *name)
{
    char *path = format_text("%s%s", temporary_parent(), name);
    make_folder(path);
    char *folder = can_write_in(path) ? real_path(path) : NULL;
    free(path);
    return folder;
}

/* A link to a folder is removed, and not followed. */
void remove_tree(const char *folder)
{
    WIN32_FIND_DATAA found;
    char *pattern = format_text("%s/*", folder);
    bool is_link = GetFileAttributesA(folder) & FILE_ATTRIBUTE_REPARSE_POINT;
    HANDLE search = is_link ? INVALID_HANDLE_VALUE : FindFirstFileA(pattern, &found);
    free(pattern);
    _fcloseall(); /* since a removed file stays for as long as it is open */
    for (bool has_more = search != INVALID_HANDLE_VALUE; has_more;
         has_more = FindNextFileA(search, &found)) {
        char *path = format_text("%s/%s", folder, found.cFileName);
        if (!(found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
            DeleteFileA(path);
        else if (strcmp(found.cFileName, ".") != 0 && strcmp(found.cFileName, "..") != 0)
            remove_tree(path);
        free(path);
    }
    FindClose(search);
    RemoveDirectoryA(folder);
}
