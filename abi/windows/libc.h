/* What Weft uses of glibc and mingw-w64 lacks. A build for Windows includes this in every C file.
 */
#ifndef WEFT_ABI_WINDOWS_LIBC_H
#define WEFT_ABI_WINDOWS_LIBC_H

#include <limits.h>
#include <stddef.h>

/* Paths are UTF-8, and may be longer than Windows' old limit. */
#undef PATH_MAX
#define PATH_MAX 4096

char *stpcpy(char *to, const char *from);
char *strsep(char **text, const char *separators);
char *strcasestr(const char *text, const char *wanted);
void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
void explicit_bzero(void *bytes, size_t size);
void *reallocarray(void *items, size_t count, size_t size);
void qsort_r(void *items, size_t count, size_t size,
             int (*compare)(const void *, const void *, void *), void *state);

#endif
