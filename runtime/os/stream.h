/* Streams of the C library's, and printing to the application's. */
#ifndef WEFT_RUNTIME_OS_STREAM_H
#define WEFT_RUNTIME_OS_STREAM_H

#include <stdio.h>

/* Between these two, no other thread prints to the stream, and this one has the C locale. The
 * first gives what the second needs, or null if memory runs out. */
void *weft_stream_begin(FILE *stream);
void weft_stream_end(FILE *stream, void *begun);

/* The application's own stdout or stderr, for one print. Null if it has none. */
FILE *weft_output_open(FILE *standard);
void weft_output_close(FILE *standard, FILE *output);

/* For reading bytes, from a pipe too. Sets errno on failure. */
FILE *weft_stream_open(const char *path);

#endif
