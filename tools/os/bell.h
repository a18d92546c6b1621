/* The command's end of WEFT_CHECK_BELL. */
#ifndef WEFT_TOOLS_OS_BELL_H
#define WEFT_TOOLS_OS_BELL_H

/* Makes the bell, and a thread that calls `answer` when it has rung. */
void bell_open(const char *path, void (*answer)(void));
/* Returns once that thread has ended. */
void bell_close(void);

#endif
