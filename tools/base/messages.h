/* Messages of the weft command, which ends if memory runs out. */
#ifndef WEFT_TOOLS_BASE_MESSAGES_H
#define WEFT_TOOLS_BASE_MESSAGES_H

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { EXIT_BAD_USAGE = 2 };

/* A line on standard error, after "weft: ". */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);
/* The same, and then exits with status 2: weft could not do what it was asked. */
__attribute__((noreturn, format(printf, 1, 2))) void die(const char *format, ...);

/* Returns `memory`, which has just been allocated, unless it is null. */
__attribute__((returns_nonnull)) void *need(void *memory);
__attribute__((returns_nonnull, format(printf, 1, 2))) char *format_text(const char *format, ...);

#endif
