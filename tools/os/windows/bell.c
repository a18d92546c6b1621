#include "tools/os/bell.h"

#include "tools/base/messages.h"
#include "tools/os/files.h"
#include "tools/os/windows/errors.h"

static struct {
    HANDLE event, listener;
    void (*answer)(void);
    _Atomic bool is_closing;
} bell;

static DWORD WINAPI listen_to_bell(void *unused)
{
    (void)unused;
    while (!bell.is_closing && WaitForSingleObject(bell.event, INFINITE) == WAIT_OBJECT_0)
        bell.answer();
    return 0;
}

void bell_open(const char *path, void (*answer)(void))
{
    char name[64];
    snprintf(name, sizeof name, "Local\\weft-bell-%lu", GetCurrentProcessId());
    FILE *file = open_file(path, "w");
    if (!file || fputs(name, file) < 0 || fclose(file) != 0)
        die("cannot write %s: %m", path);
    bell.answer = answer;
    bell.event = CreateEventA(NULL, FALSE, FALSE, name);
    bell.listener = bell.event ? CreateThread(NULL, 0, listen_to_bell, NULL, 0, NULL) : NULL;
    if (!bell.listener)
        die("cannot listen for findings: %s", error_text(GetLastError()));
}

void bell_close(void)
{
    bell.is_closing = true;
    SetEvent(bell.event);
    WaitForSingleObject(bell.listener, INFINITE);
    CloseHandle(bell.listener);
    CloseHandle(bell.event);
}
