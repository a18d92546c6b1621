/* Text and files for the weft command. */
#ifndef WEFT_TOOLS_SUPPORT_H
#define WEFT_TOOLS_SUPPORT_H

#include "tools/base/messages.h"
#include "tools/os/files.h"
#include "tools/os/text.h"

/* Followed by a NUL. Null, with errno set, if it cannot be read or has over `limit` bytes. */
char *read_file(const char *path, size_t limit, size_t *size);
char *read_stream(FILE *file, size_t limit, size_t *size);
/* Up to and with `end`, as getdelim reads. Null if there is nothing more. */
char *read_until(FILE *file, char end, size_t *size);
char *after_byte_order_mark(char *text);
/* Ends the command if it cannot. */
void write_file(const char *path, const void *bytes, size_t size);

/* Valid UTF-8 from `length` bytes, with U+FFFD for each byte that is not. */
char *valid_text(const char *bytes, size_t length);

#endif
