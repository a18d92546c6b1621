#include "tests/harness/support.h"
#include "tests/harness/test.h"
#include "tests/harness/windows/wide.h"

FILE *test_open_file(const char *path, const char *mode)
{
    return _wfopen(test_widen(path), (wchar_t[]){mode[0], mode[1] ? mode[1] : 'b', 'N', 0});
}

bool test_exists(const char *path)
{
    return GetFileAttributesW(test_widen(path)) != INVALID_FILE_ATTRIBUTES;
}

void test_make_folder(const char *path)
{
    if (!CreateDirectoryW(test_widen(path), NULL))
        FAIL("cannot make %s: error %lu", path, GetLastError());
}

char *test_make_temporary_folder(void)
{
    static unsigned count;
    wchar_t parent[MAX_PATH + 1];
    GetTempPathW(COUNT_OF(parent), parent);
    for (;;) {
        char *path =
            test_format("%sweft-test-%lu-%u", test_narrow(parent), GetCurrentProcessId(), count++);
        if (CreateDirectoryW(test_widen(path), NULL))
            return path;
        if (GetLastError() != ERROR_ALREADY_EXISTS)
            FAIL("cannot make %s: error %lu", path, GetLastError());
    }
}

void test_enter_folder(const char *path)
{
    if (!SetCurrentDirectoryW(test_widen(path)))
        FAIL("cannot enter %s: error %lu", path, GetLastError());
}

void test_remove(const char *path)
{
    /* These two also remove a link, rather than what it leads to. */
    const wchar_t *wide = test_widen(path);
    if (DeleteFileW(wide) || RemoveDirectoryW(wide))
        return;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(test_widen(test_format("%s/*", path)), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            test_remove(test_format("%s/%s", path, test_narrow(entry.cFileName)));
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    RemoveDirectoryW(wide);
}
