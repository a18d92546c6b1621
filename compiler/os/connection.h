/* The compiler's end of its channel to the library. */
#ifndef WEFT_COMPILER_OS_CONNECTION_H
#define WEFT_COMPILER_OS_CONNECTION_H

#include <stdbool.h>
#include <stddef.h>

/* Returns the channel. From now on the compiler lives as long as that: no longer, even in the
 * middle of a build, and no shorter, whatever the terminal sends to the application. */
int weft_connect(void);
/* False if the time passes first. The process must then exit. */
bool weft_await_bytes(int milliseconds);
/* Safe after a crash. The process must exit next. */
void weft_send_last_bytes(const void *bytes, size_t size);

/* A path of the file that this process runs, even if that has been replaced. */
const char *weft_own_program(void);
/* Makes stdout write bytes as they are. */
void weft_make_output_binary(void);

#endif
