/* Messages, text and files for the weft command, which ends if memory runs out. */
#ifndef WEFT_TOOLS_SUPPORT_H
#define WEFT_TOOLS_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>

/* A line on standard error, after "weft: ". */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);
/* The same, and then exits with status 2: weft could not do what it was asked. */
__attribute__((noreturn, format(printf, 1, 2))) void die(const char *format, ...);

/* Returns `memory`, which has just been allocated, unless it is null. */
__attribute__((returns_nonnull)) void *need(void *memory);
__attribute__((returns_nonnull, format(printf, 1, 2))) char *format_text(const char *format, ...);

/* Followed by a NUL. Null, with errno set, if it cannot be read or has over `limit` bytes. */
char *read_file(const char *path, size_t limit, size_t *size);
char *after_byte_order_mark(char *text);
/* Ends the command if it cannot. */
void write_file(const char *path, const void *bytes, size_t size);
bool is_same_file(const char *a, const char *b);

/* Valid UTF-8 from `length` bytes, with U+FFFD for each byte that is not. */
char *valid_text(const char *bytes, size_t length);

/* As one word for a shell, quoted only if it must be. */
char *shell_word(const char *text);

#endif
