/* Calling a function in a child process, where it may crash, hang or exit.
 *
 * A system with no fork starts the command again. That child retraces its parent's steps, getting
 * the outcomes that the parent got, until it comes to the call that it is for. So those steps must
 * change nothing outside the process, and print nothing while isolation_is_retracing. */
#ifndef WEFT_TOOLS_OS_ISOLATION_H
#define WEFT_TOOLS_OS_ISOLATION_H

#include <stdbool.h>
#include <stddef.h>

struct outcome {
    enum { RETURNED, TIMED_OUT, CRASHED, EXITED } kind;
    int number;     /* what it returned, or the exit status */
    char crash[64]; /* its name */
};

/* Comes first. Returns zeroed memory that the children share. */
void *isolation_set_up(size_t size);
bool isolation_is_retracing(void);
struct outcome isolation_call(int (*function)(const void *data), const void *data, long seconds);

#endif
