/* The library has put this process in a job, with no console. So it need not watch the channel. */
#include "compiler/os/connection.h"

#include "abi/channel.h"
#include "abi/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <stdint.h>
#include <stdio.h>

int weft_connect(void)
{
    return (int)(intptr_t)GetStdHandle(STD_INPUT_HANDLE);
}

/* A read of no bytes ends when there are some. */
bool weft_await_bytes(int milliseconds)
{
    static OVERLAPPED reading; /* it may outlast the call */
    static char nothing;
    HANDLE pipe = GetStdHandle(STD_INPUT_HANDLE);
    reading = (OVERLAPPED){0};
    if (ReadFile(pipe, &nothing, 0, NULL, &reading) ||
        (GetLastError() == ERROR_IO_PENDING &&
         WaitForSingleObject(pipe, (DWORD)milliseconds) == WAIT_OBJECT_0))
        return true;
    /* Closing is not enough, if another child of the application has inherited this end. */
    DisconnectNamedPipe(pipe);
    return false;
}

void weft_send_last_bytes(const void *bytes, size_t size)
{
    weft_channel_send(weft_connect(), bytes, size);
}

/* A running program's file cannot be overwritten. */
const char *weft_own_program(void)
{
    static char path[PATH_MAX];
    wchar_t wide[PATH_MAX];
    return GetModuleFileNameW(NULL, wide, PATH_MAX) && weft_narrow(wide, path) ? path : "";
}

void weft_make_output_binary(void)
{
    _setmode(_fileno(stdout), _O_BINARY);
}
