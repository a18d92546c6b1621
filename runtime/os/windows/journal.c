#include "runtime/os/journal.h"

#include "abi/windows/wide.h"
#include "runtime/os/sync.h"

/* Null on failure. */
static HANDLE open_shared(const char *path, DWORD access, DWORD creation)
{
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    wchar_t wide[PATH_MAX];
    if (!weft_widen(path, wide))
        return NULL;
    HANDLE file = CreateFileW(wide, access, sharing, NULL, creation, 0, NULL);
    return file == INVALID_HANDLE_VALUE ? NULL : file;
}

static uint64_t length_of(HANDLE file)
{
    LARGE_INTEGER length;
    return GetFileSizeEx(file, &length) ? (uint64_t)length.QuadPart : 0;
}

static bool write_all(HANDLE file, const void *bytes, size_t size)
{
    DWORD written;
    return WriteFile(file, bytes, (DWORD)size, &written, NULL) && written == size;
}

uint64_t weft_journal_append(const char *path, const void *bytes, size_t size)
{
    HANDLE file = open_shared(path, FILE_APPEND_DATA | FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (!file)
        return 0;
    uint64_t length = write_all(file, bytes, size) ? length_of(file) : 0;
    CloseHandle(file);
    return length;
}

void weft_journal_keep(const char *path, const void *bytes, size_t size)
{
    HANDLE file = open_shared(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);
    if (!file)
        return;
    if (length_of(file) < size)
        write_all(file, bytes, size);
    CloseHandle(file);
}

void *weft_journal_map(const char *path, size_t size)
{
    HANDLE file = open_shared(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);
    if (!file)
        return NULL;
    /* This lengthens the file. */
    HANDLE section =
        CreateFileMappingW(file, NULL, PAGE_READWRITE, (DWORD)(size >> 32), (DWORD)size, NULL);
    CloseHandle(file);
    if (!section)
        return NULL;
    void *start = MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, size);
    CloseHandle(section);
    return start;
}

void weft_journal_unmap(void *start, size_t size)
{
    (void)size;
    UnmapViewOfFile(start);
}

/* False once the command has gone, and the event with it. */
static bool set_event(const char *name)
{
    HANDLE event = OpenEventA(EVENT_MODIFY_STATE, FALSE, name);
    if (!event)
        return false;
    SetEvent(event);
    CloseHandle(event);
    return true;
}

void weft_journal_ring(const char *bell, const char *printed, uint64_t length, uint64_t deadline)
{
    char name[MAX_PATH] = "";
    HANDLE file = open_shared(bell, GENERIC_READ, OPEN_EXISTING);
    if (!file)
        return;
    ReadFile(file, name, sizeof name - 1, &(DWORD){0}, NULL);
    CloseHandle(file);
    HANDLE progress = open_shared(printed, GENERIC_READ, OPEN_EXISTING);
    if (!progress)
        return;
    while (length_of(progress) < length && weft_now_ns() < deadline && set_event(name))
        Sleep(1);
    CloseHandle(progress);
}
