/* The byte stream between the library and a compiler, which each system provides. */
#ifndef WEFT_ABI_CHANNEL_H
#define WEFT_ABI_CHANNEL_H

#include <stdbool.h>
#include <stddef.h>

/* Each moves all the bytes, or fails because the other end is gone. */
bool weft_channel_send(int channel, const char *bytes, size_t size);
bool weft_channel_receive(int channel, char *bytes, size_t size);

#endif
