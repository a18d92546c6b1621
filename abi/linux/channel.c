#include "abi/channel.h"

#include <errno.h>
#include <sys/socket.h>

bool weft_channel_send(int channel, const char *bytes, size_t size)
{
    while (size) {
        ssize_t sent = send(channel, bytes, size, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR)
            continue;
        if (sent <= 0)
            return false;
        bytes += sent;
        size -= (size_t)sent;
    }
    return true;
}

bool weft_channel_receive(int channel, char *bytes, size_t size)
{
    while (size) {
        ssize_t received = recv(channel, bytes, size, 0);
        if (received < 0 && errno == EINTR)
            continue;
        if (received <= 0)
            return false;
        bytes += received;
        size -= (size_t)received;
    }
    return true;
}
