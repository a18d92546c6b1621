/* Printing to the application's streams. */
#ifndef WEFT_RUNTIME_OS_STREAM_H
#define WEFT_RUNTIME_OS_STREAM_H

#include <stdio.h>

/* Between these two, no other thread prints to the stream, and this one has the C locale. The
 * first gives what the second needs, or null if memory runs out. */
void *weft_stream_begin(FILE *stream);
void weft_stream_end(FILE *stream, void *begun);

#endif
