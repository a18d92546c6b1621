/* A channel is a handle to a named pipe, opened for overlapped use. Handles fit in 32 bits. */
#include "abi/channel.h"

#include <stdint.h>
#include <windows.h>

static bool move_bytes(int channel, char *bytes, size_t size, bool sends)
{
    const DWORD largest_piece = 1 << 24;
    HANDLE pipe = (HANDLE)(intptr_t)channel;
    for (DWORD moved; size; bytes += moved, size -= moved) {
        /* With no event, the pipe itself signals the end. */
        OVERLAPPED operation = {0};
        DWORD piece = size < largest_piece ? (DWORD)size : largest_piece;
        BOOL is_done = sends ? WriteFile(pipe, bytes, piece, NULL, &operation)
                             : ReadFile(pipe, bytes, piece, NULL, &operation);
        if (!is_done && GetLastError() != ERROR_IO_PENDING)
            return false;
        if (!GetOverlappedResult(pipe, &operation, &moved, TRUE))
            return false;
    }
    return true;
}

bool weft_channel_send(int channel, const char *bytes, size_t size)
{
    return move_bytes(channel, (char *)bytes, size, true);
}

bool weft_channel_receive(int channel, char *bytes, size_t size)
{
    return move_bytes(channel, bytes, size, false);
}
