/* The programs that the command starts. */
#ifndef WEFT_TOOLS_OS_CHILD_H
#define WEFT_TOOLS_OS_CHILD_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct ending {
    int status; /* as a shell would give it */
    bool was_interrupted;
    bool has_failed; /* and not because the user or a reader of its output had had enough */
};

/* Runs a program in this one's place, and says so if it crashes. As in a shell, the status is 127
 * or 126 if it cannot be started. `meanwhile` is called ten times a second, unless it is null. */
struct ending child_run(char **arguments, void (*meanwhile)(void));
/* For `meanwhile`. */
void child_stop(void);
/* The crash that a status stands for, or null. */
const char *crash_name(int status);
/* Ends this process as Ctrl-C would. */
void end_by_interrupt(void);

bool is_alive(unsigned process);

/* A program whose output is read and whose errors are dropped. */
struct helper {
    FILE *output;
    intptr_t process;
};
bool helper_start(struct helper *helper, char **arguments);
void helper_finish(const struct helper *helper);

#endif
